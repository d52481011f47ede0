import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { exclusively } from './lock.js';
import { installPackages } from './packages.js';
import { entriesOf, inRoot, isCheckout, root } from './paths.js';
import { makeWebPortable } from './portable.js';
import { run, runTool, step } from './run.js';

/**
 * @typedef {object} Target
 * @property {string} title
 * @property {string[]} inputs Files and folders, which need not exist.
 * @property {string} output The folder that it fills, and that holds the hash of the inputs used.
 * @property {() => Promise<void>} make
 */

/** @type {Target} */
const prismaClient = {
  title: 'Generating the database client',
  inputs: ['prisma', 'prisma.config.ts'],
  output: 'lib/infra/db/generated',
  // Generating never runs the schema engine, but Prisma downloads it first unless told where one is.
  make: () => runTool('prisma', ['generate'], { quiet: true, env: { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath } }),
};

/** @type {Target} */
const bundles = {
  title: 'Building the worker and the command',
  inputs: ['cli', 'worker', 'lib', 'tsconfig.json'],
  output: 'dist',
  make: () => run(process.execPath, [inRoot('cli/setup/bundle.js')], { quiet: true, name: 'esbuild' }),
};

/** @type {Target} */
const web = {
  title: 'Building the dashboard and API',
  inputs: [
    'app',
    'components',
    'lib',
    'public',
    'instrumentation-client.ts',
    'next.config.ts',
    'postcss.config.js',
    'tsconfig.json',
    'cli/setup/portable.js',
  ],
  output: '.next',
  make: () => runTool('next', ['build'], { quiet: true, env: { NODE_ENV: 'production' } }).then(makeWebPortable),
};

/** @param {string} entry @returns {string[]} */
function filesIn(entry) {
  const stats = fs.statSync(entry, { throwIfNoEntry: false });
  if (!stats || path.basename(entry).startsWith('.')) return [];
  return stats.isDirectory() ? entriesOf(entry).sort().flatMap(filesIn) : [entry];
}

/** By content, since a checkout or a copy changes the times of files that are the same. @param {string[]} inputs */
function hashOf(inputs) {
  const hash = createHash('sha256');
  for (const file of ['package-lock.json', ...inputs].flatMap((input) => filesIn(inRoot(input)))) {
    hash.update(`\0${path.relative(root, file)}\0`).update(fs.readFileSync(file));
  }
  return hash.digest('hex');
}

/** @param {Target} target @returns {Promise<boolean>} Whether it was stale. */
async function refresh({ title, inputs, output, make }) {
  const stamp = inRoot(output, '.inputs');
  const hash = hashOf(inputs);
  const isFresh = () => fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === hash;
  if (isFresh()) return false;
  await exclusively(root, async () => {
    if (isFresh()) return;
    fs.rmSync(stamp, { force: true });
    await step(title, make);
    fs.writeFileSync(stamp, hash);
  });
  return true;
}

/** In a checkout, brings the packages, the worker and the command up to date. Resolves to whether dist/ changed. */
export async function buildPrograms() {
  if (!isCheckout) return false;
  await installPackages();
  await refresh(prismaClient);
  return refresh(bundles);
}

/** In a checkout, brings Next's build up to date. It is the slow one, so only the commands that serve it ask. */
export async function buildWeb() {
  if (isCheckout) await refresh(web);
}
