import type { Preparation } from '@/cli/processes/prepare';
import { say } from '@/cli/setup/run.js';
import { firstMessage, forkProcess } from './roles';

/** Migrates the database and checks that it belongs with these settings. Gives the set-up link, if asked and due. */
export async function prepareDatabase({ setupLink }: { setupLink: boolean }): Promise<string | undefined> {
  const child = forkProcess('prepare', setupLink ? ['--setup-link'] : []);
  const abandon = () => child.kill();
  process.once('exit', abandon);
  child.once('exit', () => process.off('exit', abandon));
  const result = await firstMessage<Preparation>(child, 'the migration');
  if ('error' in result) throw new Error(result.error);
  for (const name of result.migrations) say(`Applied migration ${name}.`);
  return result.setupLink;
}
