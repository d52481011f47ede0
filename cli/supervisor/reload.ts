import fs from 'node:fs';
import { buildPrograms } from '@/cli/setup/build.js';
import { inRoot } from '@/cli/setup/paths.js';
import { say } from '@/cli/setup/run.js';
import { prepareDatabase } from './prepare-database';
import type { Supervised } from './supervise';

/** An editor's save, or a checkout, is a burst of events. */
const SETTLE_MS = 150;

/** Rebuilds, migrates and restarts the worker when its sources change. Next reloads the web role by itself. */
export function reloadOnChange(worker: Supervised): void {
  async function reload() {
    if (!(await buildPrograms())) return;
    await prepareDatabase({ setupLink: false });
    worker.restart();
  }

  let reloads = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  for (const folder of ['worker', 'lib', 'prisma']) {
    fs.watch(inRoot(folder), { recursive: true }, () => {
      clearTimeout(timer);
      timer = setTimeout(() => (reloads = reloads.then(reload).catch((error: Error) => say(error.message))), SETTLE_MS);
    }).on('error', (error) => say(`Watching ${folder}: ${error.message}`));
  }
}
