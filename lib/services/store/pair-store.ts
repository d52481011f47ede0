import { db } from '@/lib/infra/db';
import { store } from '@/lib/infra/store';
import { MARK_NAME } from '@/lib/infra/store/layout';
import { claimStore, markOf } from './claim-store';

export async function requireOwnStore(): Promise<void> {
  const [{ storeId }, mark] = await Promise.all([db().installation.findFirstOrThrow(), markOf(store())]);
  if (mark === storeId) return;
  const problem = mark === undefined ? `it has no ${MARK_NAME}` : 'it belongs to another database, or was moved';
  throw new Error(
    `MAILSLOT_STORE: ${store().name} is not this database's store (${problem}). Give the one whose ${MARK_NAME} is ${storeId}.`,
  );
}

/** The first process to start claims its store. Under the lock, one that starts with it and has another store is refused. */
export async function pairStore(): Promise<void> {
  await db().$transaction(async (tx) => {
    const [unpaired] = await tx.$queryRaw<{ storeId: string }[]>`
      SELECT store_id AS "storeId" FROM installation WHERE NOT store_paired FOR UPDATE`;
    if (!unpaired) return;
    await claimStore(store(), unpaired.storeId);
    await tx.installation.updateMany({ data: { storePaired: true } });
  });
  await requireOwnStore();
}
