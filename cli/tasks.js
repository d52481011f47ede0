// The npm scripts of a checkout. Each sets up what it needs, so that any of them can be the first command run.
import { buildPrograms, buildWeb } from './setup/build.js';
import { withFitNode } from './setup/fit-node.js';
import { installPackages } from './setup/packages.js';
import { inRoot } from './setup/paths.js';
import { run, runTool, step } from './setup/run.js';
import { installTestPrograms } from './setup/test-programs.js';

async function build() {
  await buildPrograms();
  await buildWeb();
}

async function lint() {
  await buildPrograms();
  await step('Linting', () => runTool('eslint', ['--max-warnings=0']));
  await step('Checking the formatting', () => runTool('prettier', ['--check', '--log-level=warn', '.']));
  await step('Checking types', () => runTool('tsc', []));
}

async function format() {
  await installPackages();
  await runTool('prettier', ['--write', '--log-level=warn', '.']);
}

/** With arguments, which go to Vitest, only Vitest runs. @param {string[]} args */
async function test(args) {
  const everything = args.length === 0;
  await installTestPrograms(everything ? ['vitest', 'e2e'] : ['vitest']);
  await build();
  if (everything) await lint();
  await runTool('vitest', ['run', ...args]);
  if (everything) await runTool('playwright', ['test', '--project=quick']);
}

/** @param {string[]} args */
async function e2e(args) {
  await installTestPrograms(['e2e']);
  await build();
  await runTool('playwright', ['test', ...args]);
}

/** The slow fault tests. They run no web role. @param {string[]} args */
async function faults(args) {
  await installTestPrograms(['faults']);
  await buildPrograms();
  await runTool('vitest', ['run', '--config=tests/faults/vitest.config.ts', ...args]);
}

/** @param {string[]} args */
async function bench(args) {
  await installTestPrograms(['bench']);
  await build();
  // Two folders deep, as paths.js expects of a bundle.
  const outfile = inRoot('test-results/bench/main.js');
  const esbuild = await import('esbuild');
  await esbuild.build({
    entryPoints: [inRoot('tests/bench/main.ts')],
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
  await run(process.execPath, [outfile, ...args]);
}

/** Packs, installs the tarball in an empty folder, and runs it there. */
async function testPackage() {
  await installTestPrograms(['package']);
  await build();
  await runTool('vitest', ['run', '--config', 'tests/package/vitest.config.ts']);
}

/** Delivers to programs written elsewhere, and to the guide's examples. @param {string[]} args */
async function interop(args) {
  await installTestPrograms(['interop']);
  await build();
  await runTool('vitest', ['run', '--config', 'tests/interop/vitest.config.ts', ...args]);
}

/** Opens the data of each earlier release, which it builds from git's history. @param {string[]} args */
async function upgrade(args) {
  await installTestPrograms(['upgrade']);
  await build();
  await runTool('vitest', ['run', '--config', 'tests/upgrade/vitest.config.ts', ...args]);
}

/** The integration tests that would take `npm test` too long. @param {string[]} args */
async function slow(args) {
  await installTestPrograms(['vitest', 'slow']);
  await build();
  await runTool('vitest', ['run', '--config', 'tests/slow/vitest.config.ts', ...args]);
}

/** @type {Record<string, (args: string[]) => Promise<void>>} */
const tasks = { build, lint, format, test, e2e, slow, faults, interop, upgrade, bench, package: testPackage };

await withFitNode(async () => {
  const [name = '', ...args] = process.argv.slice(2);
  const task = tasks[name];
  if (!task) throw new Error(`Name one of these tasks: ${Object.keys(tasks).join(', ')}.`);
  await task(args);
});
