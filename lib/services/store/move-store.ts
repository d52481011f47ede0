import { db } from '@/lib/infra/db';
import { createPool } from '@/lib/infra/db/pool';
import { store } from '@/lib/infra/store';
import type { Store } from '@/lib/infra/store/store-type';
import { isWorkerRunning } from '@/lib/services/workers/worker-presence';
import { claimStore, markOf, successorId } from './claim-store';
import { blobsOfEmails, copyBlobs } from './copy-blobs';
import { requireOwnStore } from './pair-store';
import { sortMissing } from './sort-missing';

/**
 * Copies every message to another store and, if no worker ran meanwhile, makes that one the database's store.
 * It may be run any number of times, also after the switch, and copies only what is not there yet.
 */
export async function moveStore(target: Store, { ignoreLost }: { ignoreLost: boolean }) {
  const source = store();
  if (target.name === source.name) throw new Error(`${source.name} is the store already.`);
  const targetId = successorId((await markOf(source)) ?? '', target);
  if ((await db().installation.findFirstOrThrow()).storeId !== targetId) await requireOwnStore();
  await claimStore(target, targetId);

  const wasRunning = await isWorkerRunning();
  const pool = createPool(1);
  const { missing, ...counts } = await copyBlobs(blobsOfEmails(pool), source, target).finally(() => pool.end());
  const { lost } = await sortMissing(missing);
  const running = wasRunning || (await isWorkerRunning());
  const switched = !running && (ignoreLost || !lost.length);
  if (switched) await db().installation.updateMany({ data: { storeId: targetId } });
  return { ...counts, lost, running, switched };
}
