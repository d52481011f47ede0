import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { toolEnvironment } from './environment.js';
import { inRoot, root } from './paths.js';

/** @type {NodeJS.Signals[]} */
export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Progress and errors go to stderr, which leaves stdout to a command's own output. @param {string} line */
export const say = (line) => console.error(line);

/** An argument is wrong in itself, whatever the state of the installation. */
export class UsageError extends Error {
  // Known by its name, since the bundle in dist/ has a copy of this class.
  /** @override */
  name = 'UsageError';
}

/** As is the custom, so that a script can tell a wrong call from a failure, which gives 1. */
export const WRONG_USAGE = 2;

/** Ends the process with an error's message and no stack. @param {unknown} error @returns {never} */
export function fail(error) {
  say(error instanceof Error ? error.message : String(error));
  process.exit(error instanceof Error && error.name === 'UsageError' ? WRONG_USAGE : 1);
}

/**
 * Shows a slow step, and then the time that it took.
 * @template T
 * @param {string} title
 * @param {() => Promise<T>} action
 */
export async function step(title, action) {
  say(`${title}...`);
  const began = performance.now();
  const result = await action();
  say(`  done in ${((performance.now() - began) / 1000).toFixed(1)} s`);
  return result;
}

/**
 * Waits for a child to end, passing on any signal to stop, so that it never outlives this process.
 * @param {import('node:child_process').ChildProcess} child
 * @returns {Promise<number>} Its exit code.
 */
export async function waitFor(child) {
  const relay = (/** @type {NodeJS.Signals} */ signal) => child.kill(signal);
  for (const signal of STOP_SIGNALS) process.on(signal, relay);
  try {
    const [code] = await once(child, 'exit');
    return code ?? 1;
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, relay);
  }
}

/**
 * @typedef {object} RunOptions
 * @property {Record<string, string>} [env] Added to the environment.
 * @property {boolean} [quiet] Shows the output only on failure.
 * @property {string} [name] What to call the program on failure.
 */

/**
 * Runs a program in the package's root, and throws if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export async function run(program, args, { env, quiet = false, name = path.basename(program) } = {}) {
  const stdio = quiet ? 'pipe' : 'inherit';
  const child = spawn(program, args, { cwd: root, env: toolEnvironment(env), stdio });
  child.stdin?.end();
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', (text) => (output += text));
  const [code] = await Promise.all([waitFor(child), once(child, 'close')]);
  if (child.killed) throw new Error(`Stopped during ${name}.`);
  if (code !== 0) throw new Error(`${output}${name} failed.`);
}

/**
 * Runs the command of an installed package on this process's Node.
 * @param {string} name
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export function runTool(name, args, options) {
  return run(process.execPath, [inRoot('node_modules/.bin', name), ...args], { name, ...options });
}
