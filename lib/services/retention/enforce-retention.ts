import { config } from '@/lib/infra/config';
import { db, type Transaction } from '@/lib/infra/db';
import { idFloor } from '@/lib/infra/ids';
import { logEmail } from '@/lib/infra/log';
import { eraseEmails } from '@/lib/services/emails/erase-emails';

const BATCH_SIZE = 500;

const idsOf = (rows: { id: string }[]) => rows.map(({ id }) => id);

/** Those of the emails that nothing and nobody is waiting for. */
const finishedAmong = (tx: Transaction, ids: string[]) =>
  tx.$queryRaw<{ id: string }[]>`
    SELECT unnest(${ids}::text[]) COLLATE "C" AS id
    EXCEPT SELECT email_id FROM intake WHERE email_id = ANY(${ids})
    EXCEPT SELECT email_id FROM delivery
      WHERE email_id = ANY(${ids}) AND (status = 'pending' OR (status = 'failed' AND resolved_at IS NULL))`.then(idsOf);

async function eraseFinished(ids: string[]): Promise<string[]> {
  const candidates = await finishedAmong(db(), ids);
  if (!candidates.length) return [];
  return db().$transaction(async (tx) => {
    // Whoever has the lock is replaying that email, or is another worker at this same task.
    const locked = await tx.$queryRaw<{ id: string }[]>`
      SELECT id FROM email WHERE id = ANY(${candidates}) FOR UPDATE SKIP LOCKED`;
    // Asked again, since a replay may have been committed before the lock was ours.
    const finished = await finishedAmong(tx, idsOf(locked));
    await eraseEmails(tx, finished);
    return finished;
  });
}

/** Erases what is past MAILSLOT_RETENTION_DAYS, a batch a commit. `removeOrphans` then frees the store. */
export async function enforceRetention(signal: AbortSignal): Promise<void> {
  const { retentionDays } = config();
  if (!retentionDays) return;
  const floor = idFloor(Date.now() - retentionDays * 86_400_000);
  await db().refusal.deleteMany({ where: { id: { lt: floor } } });
  for (let after: string | undefined = ''; after !== undefined && !signal.aborted;) {
    const where = { id: { gt: after, lt: floor } };
    const ids = idsOf(
      await db().email.findMany({ where, select: { id: true }, orderBy: { id: 'asc' }, take: BATCH_SIZE }),
    );
    for (const id of await eraseFinished(ids)) logEmail('info', 'Erased by retention', id);
    after = ids.at(-1);
  }
}
