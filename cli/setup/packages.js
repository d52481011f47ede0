import fs from 'node:fs';
import { exclusively } from './lock.js';
import { inRoot, root } from './paths.js';
import { run, step } from './run.js';

/** @param {string} file @returns {Record<string, { version?: string, optional?: boolean }>} */
function packagesIn(file) {
  return fs.existsSync(inRoot(file)) ? JSON.parse(fs.readFileSync(inRoot(file), 'utf8')).packages : {};
}

/** npm notes what it installed in a lock file of its own, so an install by hand counts too. */
function matchesLockFile() {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(([folder, { version, optional }]) =>
    installed[folder] ? installed[folder].version === version : optional || folder === '',
  );
}

/** Installs the locked packages, if node_modules does not have them. */
export async function installPackages() {
  if (matchesLockFile()) return;
  // No package needs its install script, and Prisma's makes a download that a closed network refuses.
  const args = ['ci', '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund', '--no-update-notifier'];
  // As a part of `npm install --global` or `npm pack --dry-run`, it would inherit those flags.
  args.push('--global=false', '--dry-run=false');
  await exclusively(root, async () => {
    if (!matchesLockFile()) await step('Installing packages', () => run('npm', args, { quiet: true }));
  });
}
