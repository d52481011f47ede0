import fs from 'node:fs';
import path from 'node:path';
import { cacheFolder, findMicromamba } from './environment.js';
import { exclusively } from './lock.js';
import { entriesOf } from './paths.js';
import { run, step } from './run.js';

/** A conda prefix cannot be moved into place, so a marker tells a whole one from an interrupted one. */
const marker = (/** @type {string} */ prefix) => path.join(prefix, '.complete');

/** The bin folders of all that was fetched before. */
export function cachedBinFolders() {
  const prefixes = entriesOf(cacheFolder()).filter((prefix) => fs.existsSync(marker(prefix)));
  return prefixes.map((prefix) => path.join(prefix, 'bin'));
}

/**
 * Gets a conda-forge package into the cache folder, unless it is there already.
 * @param {string} spec Such as `nodejs=24`.
 * @returns {Promise<string | undefined>} Its bin folder, or undefined if it is missing and so is micromamba.
 */
export async function fromCondaForge(spec) {
  const prefix = path.join(cacheFolder(), spec.replace('>=', '-from-').replace('=', '-'));
  const installed = () => fs.existsSync(marker(prefix));
  const micromamba = findMicromamba();
  if (!installed() && micromamba) {
    await exclusively(prefix, async () => {
      if (!installed()) await step(`Installing ${spec} from conda-forge`, () => install(micromamba, spec, prefix));
    });
  }
  return installed() ? path.join(prefix, 'bin') : undefined;
}

/** @param {string} micromamba @param {string} spec @param {string} prefix */
async function install(micromamba, spec, prefix) {
  // The user that PostgreSQL runs as must be able to read what root installs.
  const umask = process.umask(0o022);
  try {
    fs.rmSync(prefix, { recursive: true, force: true });
    fs.mkdirSync(cacheFolder(), { recursive: true });
    const where = ['--root-prefix', path.join(cacheFolder(), 'micromamba'), '--prefix', prefix];
    const source = ['--override-channels', '--channel', 'conda-forge'];
    await run(micromamba, ['create', '--yes', '--quiet', ...where, ...source, spec], { quiet: true });
    fs.writeFileSync(marker(prefix), '');
  } finally {
    process.umask(umask);
  }
}
