import { spawn, type ChildProcess } from 'node:child_process';
import type { Writable } from 'node:stream';

/** Remembers the last pid that it read and, when its input ends, gives that server a fast shutdown. */
const SCRIPT = `trap '' INT TERM HUP; while read -r line; do pid=$line; done; [ -z "$pid" ] || kill -INT "$pid"`;

export interface Watchdog {
  /** Held by the supervisor and inherited by each role. It closes when the last of them has ended, however it ended. */
  lifeline: Writable;
  watch(server: ChildProcess): void;
}

/** Stops PostgreSQL if the supervisor is killed, but only after the roles have finished their work. */
export function startWatchdog(): Watchdog {
  const { stdin: lifeline } = spawn('/bin/sh', ['-c', SCRIPT], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  // Should the watchdog itself be killed, the next start clears what it would have.
  lifeline.on('error', () => {});
  return {
    lifeline,
    watch(server) {
      lifeline.write(`${server.pid ?? ''}\n`);
      server.once('exit', () => lifeline.write('\n'));
    },
  };
}
