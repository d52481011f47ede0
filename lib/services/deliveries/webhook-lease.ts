import { batchStatement } from '@/lib/infra/db/batch-sql';

/** One worker at a time sends to a webhook, which is what makes its limits hold across workers. */
export const LEASE_SECONDS = 10;

/**
 * A lease also runs out while the database is away. Its holder then still has successes to record, which another
 * worker would send again. So the first to find it expired only puts a "?" after the holder, who has this long to answer.
 */
const GRACE_SECONDS = 3;

const IS_OURS = `rtrim(leased_by, '?') = $2`;
const MAY_HAVE_IT = `(leased_by IS NULL OR ${IS_OURS} OR leased_by LIKE '%?')`;

const take = batchStatement<{ taken: boolean }>(`
  UPDATE webhook_state SET leased_by = CASE WHEN ${MAY_HAVE_IT} THEN $2 ELSE leased_by || '?' END,
    leased_until = now() + CASE WHEN ${MAY_HAVE_IT} THEN ${LEASE_SECONDS} ELSE ${GRACE_SECONDS} END * interval '1 second'
  WHERE webhook_id = $1 AND (${IS_OURS} OR (NOT $3 AND (leased_by IS NULL OR leased_until < now())))
  RETURNING leased_by = $2 AS taken`);

const release = batchStatement(`UPDATE webhook_state SET leased_by = NULL WHERE webhook_id = $1 AND ${IS_OURS}`);

export const takeLease = async (webhookId: string, workerId: string) =>
  (await take(webhookId, workerId, false)).some(({ taken }) => taken);

/** False when another worker has had the lease in between, even if it is free again. */
export const renewLease = async (webhookId: string, workerId: string) =>
  (await take(webhookId, workerId, true)).length > 0;

export async function releaseLease(webhookId: string, workerId: string): Promise<void> {
  await release(webhookId, workerId);
}
