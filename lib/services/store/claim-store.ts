import { hash } from 'node:crypto';
import { MARK_NAME } from '@/lib/infra/store/layout';
import type { Store } from '@/lib/infra/store/store-type';

const unusable = (store: Store) => (cause: NodeJS.ErrnoException) => {
  const problem = (cause.message || cause.code || cause.name).replace(/\.$/, '');
  throw new Error(`MAILSLOT_STORE: cannot use ${store.name} (${problem}).`, { cause });
};

export const markOf = (store: Store) => store.readMark().catch(unusable(store));

/** The id of a store that takes over from another or from a backup. It is the same each time, so the work can resume. */
export const successorId = (predecessorId: string, store: Store) =>
  hash('sha256', `${predecessorId} ${store.name}`).slice(0, 14);

async function hasBlobs(store: Store): Promise<boolean> {
  for await (const keys of store.list()) if (keys.length) return true;
  return false;
}

/** Gives a store this id, unless it is another's: we would take that one's messages for orphans, and remove them. */
export async function claimStore(store: Store, storeId: string): Promise<void> {
  if ((await markOf(store)) === undefined) {
    if (await hasBlobs(store).catch(unusable(store)))
      throw new Error(`MAILSLOT_STORE: ${store.name} holds messages but no ${MARK_NAME}. Give an empty store.`);
    await store.writeMark(storeId).catch(unusable(store));
  }
  if ((await markOf(store)) !== storeId)
    throw new Error(`MAILSLOT_STORE: ${store.name} belongs to another database. Give an empty store.`);
}
