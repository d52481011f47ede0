import type { ChildProcess } from 'node:child_process';
import path from 'node:path';
import readline from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { say } from '@/cli/setup/run.js';
import { endOf, type Part } from '@/cli/supervisor/supervise';
import { spawnProgram, type Cluster } from './cluster';
import { clearLeftovers, readIfThere } from './leftovers';
import { serverArguments } from './server-settings';
import type { Watchdog } from './watchdog';

const POLL_MS = 15;

/** The private PostgreSQL as a supervised part. */
export function serverPart(cluster: Cluster, watchdog: Watchdog): Part {
  return {
    name: 'postgres',
    // Its "fast" shutdown. On SIGTERM it would wait for every client to leave.
    stopSignal: 'SIGINT',
    async launch() {
      await clearLeftovers(cluster);
      const child = spawnProgram(cluster, 'postgres', await serverArguments(cluster));
      watchdog.watch(child);
      return { child, ready: untilReady(cluster, child) };
    },
  };
}

/** As pg_ctl does it: the pid file's first line says whose it is, and its eighth the server's state. */
function isReady(cluster: Cluster, server: ChildProcess): boolean {
  const lines = readIfThere(path.join(cluster.dataFolder, 'postmaster.pid')).split('\n');
  return Number(lines[0]) === server.pid && lines[7]?.trim() === 'ready';
}

/** Waits for as long as recovery takes. The log is shown from then on; before, only as the reason for a failure. */
async function untilReady(cluster: Cluster, server: ChildProcess): Promise<void> {
  let ready = false;
  let reason: string | undefined;
  let ending: string | undefined;
  void endOf(server).then((words) => (ending = words));
  readline.createInterface(server.stderr!).on('line', (line) => {
    if (ready && !server.killed && !line.includes('ready to accept')) say(`postgres: ${line}`);
    else if (/FATAL|PANIC|^postgres:/.test(line) && !line.includes('the database system is')) reason ??= line;
  });

  while (!isReady(cluster, server)) {
    const ended = ending;
    // After the end, this pause lets the last of the log arrive.
    await sleep(POLL_MS);
    if (ended) throw new Error(`Could not start PostgreSQL in ${cluster.dataFolder} (${reason ?? ended}).`);
  }
  ready = true;
}
