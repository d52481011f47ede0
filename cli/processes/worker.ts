// The worker role: sets up the process, and hands over to worker/main.ts.
import { setSourceMapsSupport } from 'node:module';
import { importBuilt } from '@/cli/setup/paths.js';
import { exportToEnvironment } from '@/lib/infra/config/environment';

process.title = 'mailslot worker';
exportToEnvironment({ NODE_ENV: process.argv.includes('--dev') ? 'development' : 'production' });
// Stack traces name our sources. The maps of packages would only take memory.
setSourceMapsSupport(true, { nodeModules: false });
await importBuilt('worker/main.js');
