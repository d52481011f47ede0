// The worker role: sets up the process, and hands over to worker/main.ts.
import { setSourceMapsSupport } from 'node:module';
import { importBuilt } from '@/cli/setup/paths.js';
import { fail } from '@/cli/setup/run.js';
import { stopRequest } from '@/cli/stop-request';
import { exportToEnvironment } from '@/lib/infra/config/environment';

process.title = 'mailslot worker';
exportToEnvironment({ NODE_ENV: process.argv.includes('--dev') ? 'development' : 'production' });
// Stack traces name our sources. The maps of packages would only take memory.
setSourceMapsSupport(true, { nodeModules: false });
const stopRequested = stopRequest();
const { runWorker } = (await importBuilt('worker/main.js')) as {
  runWorker(stop: Promise<void>, onReady: () => void): Promise<void>;
};
// This module has loaded once the worker accepts mail, which is what `mailslot worker` waits for.
await new Promise<void>((onReady) => runWorker(stopRequested, onReady).then(() => process.exit(0), fail));
if (process.connected) process.send?.('ready');
