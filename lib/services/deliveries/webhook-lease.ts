import { batchStatement } from '@/lib/infra/batch-sql';

/** One worker at a time sends to a webhook, which is what makes its limits hold across workers. */
export const LEASE_SECONDS = 10;

const take = batchStatement<{ webhook_id: string }>(`
  UPDATE webhook_state SET leased_by = $2, leased_until = now() + interval '${LEASE_SECONDS} seconds'
  WHERE webhook_id = $1 AND (leased_by = $2 OR (NOT $3 AND (leased_by IS NULL OR leased_until < now())))
  RETURNING webhook_id`);

const release = batchStatement('UPDATE webhook_state SET leased_by = NULL WHERE webhook_id = $1 AND leased_by = $2');

export const takeLease = async (webhookId: string, workerId: string) =>
  (await take(webhookId, workerId, false)).length > 0;

/** False when another worker has had the lease in between, even if it is free again. */
export const renewLease = async (webhookId: string, workerId: string) =>
  (await take(webhookId, workerId, true)).length > 0;

export async function releaseLease(webhookId: string, workerId: string): Promise<void> {
  await release(webhookId, workerId);
}
