import { spawn } from 'node:child_process';
import path from 'node:path';
import { fromCondaForge } from './conda.js';
import { addToPath } from './environment.js';
import { fail, waitFor } from './run.js';

/** mailauth and undici need 22.19. Node 23 had ended before that came out. @param {string} version */
export function isFitNode(version) {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return major >= 24 || (major === 22 && minor >= 19);
}

/** Runs `main` if this Node is fit, and else the whole command again on one that is. @param {() => Promise<void>} main */
export function withFitNode(main) {
  return (isFitNode(process.versions.node) ? main() : runAgainOnFitNode()).catch(fail);
}

async function runAgainOnFitNode() {
  const bin = await fromCondaForge('nodejs=24');
  if (!bin) {
    throw new Error(`Node ${process.versions.node} is too old: install Node 24, or micromamba, which then fetches it.`);
  }
  addToPath(bin, 'first');
  const child = spawn(path.join(bin, 'node'), process.argv.slice(1), {
    // The channel closes if this process is killed, which tells the child to stop.
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
  });
  process.exit(await waitFor(child));
}
