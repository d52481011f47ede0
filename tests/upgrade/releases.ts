import fs from 'node:fs';
import path from 'node:path';
import { cacheFolder } from '@/cli/setup/environment.js';
import { exclusively } from '@/cli/setup/lock.js';
import { run } from '@/cli/setup/run.js';

/** Every release whose data today's code must open. */
export const RELEASES = [{ version: '0.1.0', storageFormat: 1, commit: '411c2065073eeb256570f7683931909bcb8b94eb' }];

/** Under another name first, so that an interrupted run leaves no checkout with files missing. */
async function unpack(commit: string, checkout: string): Promise<void> {
  const [draft, archive] = [`${checkout}.new`, `${checkout}.tar`];
  fs.rmSync(draft, { recursive: true, force: true });
  fs.mkdirSync(draft, { recursive: true });
  await run('git', ['archive', `--output=${archive}`, commit], { quiet: true }).catch((cause) => {
    throw new Error(`Git does not have commit ${commit}. In a shallow clone, run "git fetch --unshallow".`, { cause });
  });
  await run('tar', ['-xf', archive, '-C', draft], { quiet: true });
  fs.rmSync(archive);
  fs.renameSync(draft, checkout);
}

/** Gives a checkout of that commit, built with the packages that it locked. It is kept for the next run. */
export async function buildRelease(commit: string): Promise<string> {
  const releases = path.join(cacheFolder(), 'releases');
  const checkout = path.join(releases, commit);
  await exclusively(releases, async () => {
    if (!fs.existsSync(checkout)) await unpack(commit, checkout);
    const env = { NODE_ENV: 'production' };
    await run(process.execPath, [path.join(checkout, 'cli/tasks.js'), 'build'], { quiet: true, env });
  });
  return checkout;
}
