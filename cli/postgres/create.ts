import fs from 'node:fs';
import { step } from '@/cli/setup/run.js';
import { syncFolder } from '@/lib/infra/config/data-folder';
import { asSeenByPostgres, runProgram, type Cluster } from './cluster';

/** Creates the cluster's data under another name first, so that an interrupted start leaves nothing half made. */
export async function createIfMissing(cluster: Cluster): Promise<void> {
  if (fs.existsSync(cluster.dataFolder)) return;
  await step('Creating the private database', async () => {
    const draft = `${cluster.dataFolder}.new`;
    fs.rmSync(draft, { recursive: true, force: true, maxRetries: 5 });
    const complaint = await runProgram(cluster, 'initdb', [
      `--pgdata=${asSeenByPostgres(cluster, draft)}`,
      `--username=${cluster.user}`,
      '--auth-local=trust',
      '--auth-host=reject',
      '--encoding=UTF8',
      // Sorts by bytes, so that no upgrade of the C library can corrupt an index.
      '--locale=C',
    ]);
    if (complaint !== undefined) throw new Error(`Could not create a database in MAILSLOT_DATA_DIR: ${complaint}`);
    fs.renameSync(draft, cluster.dataFolder);
    syncFolder(cluster.home);
  });
}
