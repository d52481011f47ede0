// npm's `prepare`: builds what the package holds, for `npm pack` and for an install from a git URL.
import { buildPrograms, buildWeb } from './setup/build.js';
import { isInstallInCheckout } from './setup/environment.js';
import { withFitNode } from './setup/fit-node.js';
import { inRoot } from './setup/paths.js';
import { run, step } from './setup/run.js';

// npm also runs this after installing a checkout's own packages. There each script builds what it needs.
if (!isInstallInCheckout()) {
  await withFitNode(async () => {
    await buildPrograms();
    await buildWeb();
    await step('Writing the types of mailslot/webhook', () =>
      run(process.execPath, [inRoot('cli/setup/declarations.js')], { quiet: true, name: 'TypeScript' }),
    );
  });
}
