import { STOP_SIGNALS } from './setup/run.js';

/**
 * Resolves on a signal to stop, or once the process that started this one is gone. A second signal changes nothing,
 * since one Ctrl-C arrives several times: from the terminal, from npm and from each parent.
 */
export function stopRequest(): Promise<void> {
  // A closed terminal or log pipe must not crash a process that has work to finish.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  return new Promise((resolve) => {
    for (const event of [...STOP_SIGNALS, 'disconnect']) process.on(event, () => resolve());
    if (process.send && !process.connected) resolve();
  });
}
