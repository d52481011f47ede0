import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { entriesOf } from '@/cli/setup/paths.js';
import type { Cluster } from './cluster';

const PATIENCE_MS = 10_000;

/** A file's text, or none if it is gone: pid files and /proc entries vanish at any moment. */
export function readIfThere(file: string): string {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

/** The PostgreSQL processes of this machine. Linux containers often have no `ps`, and other systems no /proc. */
function postgresProcesses(): { pid: number; title: string }[] {
  const lines =
    process.platform === 'linux'
      ? entriesOf('/proc').map((entry) => `${path.basename(entry)} ${readIfThere(`${entry}/cmdline`)}`)
      : execFileSync('ps', ['-axww', '-o', 'pid=,command='], { encoding: 'utf8' }).split('\n');
  return lines.flatMap((line) => {
    const [, pid, title] = /^\s*(\d+) ((?:\/[^\0]*\/)?post(?:gres|master)[:\0 ].*)/s.exec(line) ?? [];
    return title ? { pid: Number(pid), title } : [];
  });
}

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended meanwhile.
  }
}

/**
 * Ends what a kill left of this cluster: a server without its supervisor, or backends without their server, whose
 * shared memory bars a new one. SIGQUIT is PostgreSQL's immediate shutdown, after which the WAL restores every commit.
 */
export async function clearLeftovers(cluster: Cluster): Promise<void> {
  const leftovers = () => postgresProcesses().filter(({ title }) => title.includes(cluster.name));
  const began = performance.now();
  for (let found = leftovers(); found.length > 0; found = leftovers()) {
    const waited = performance.now() - began;
    if (waited > 2 * PATIENCE_MS) throw new Error(`An old PostgreSQL process (pid ${found[0]?.pid}) will not end.`);
    for (const { pid } of found) {
      signal(pid, waited > PATIENCE_MS ? 'SIGKILL' : 'SIGQUIT');
      // A suspended process handles no signal until it is woken.
      signal(pid, 'SIGCONT');
    }
    await sleep(25);
  }

  // PostgreSQL believes a lock file whose pid exists, even as a zombie or as another program after a reboot.
  const running = postgresProcesses().map(({ pid }) => pid);
  const socketLock = path.join(cluster.socketFolder, `.s.PGSQL.${cluster.port}.lock`);
  for (const file of [path.join(cluster.dataFolder, 'postmaster.pid'), socketLock]) {
    // The pid is negative for a server in single-user mode.
    if (!running.includes(Math.abs(parseInt(readIfThere(file))))) fs.rmSync(file, { force: true });
  }
}
