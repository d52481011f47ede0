import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { until } from './until';

export type Launched = ReturnType<typeof launch>;

/** Starts a program and gathers its output. */
export function launch(program: string, args: string[], options: SpawnOptions = {}) {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', (text) => (output += text));
  let hasEnded = false;
  /** Its exit code, once it has ended along with every child that shares its output. */
  const ended = once(child, 'close')
    .then(([code]) => code as number | null)
    .catch((error) => ((output += error.message), null))
    .finally(() => (hasEnded = true));

  return {
    child,
    ended,
    output: () => output,
    /** Waits for a line of output, and fails with all of it if the program ends first or never gets there. */
    async printed(pattern: RegExp, seconds = 60) {
      await until(`${pattern}`, () => pattern.test(output) || hasEnded, seconds).catch(() => {});
      if (!pattern.test(output)) throw new Error(`${path.basename(program)} did not print ${pattern}:\n${output}`);
    },
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return ended;
    },
  };
}

/** A zombie is not alive: in a container, nothing may ever reap it. */
export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export const temporaryFolder = () => fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'mailslot-test-')));

export const removeFolder = (folder: string) => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
