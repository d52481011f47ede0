import { config } from '@/lib/infra/config';
import { batchStatement } from '@/lib/infra/db/batch-sql';

// One worker at a time sends to a webhook, which is what makes its limits hold across workers. Together, the lease and
// its grace stay within MAILSLOT_TAKEOVER_SECONDS.
export const leaseSeconds = () => (config().takeoverSeconds * 2) / 3;

/**
 * A lease also runs out while the database is away. Its holder then still has successes to record, which another
 * worker would send again. So the first to find it expired only marks it as doubted, and the holder has this long to renew.
 */
const graceSeconds = () => config().takeoverSeconds / 5;

const MAY_HAVE_IT = '(leased_by IS NULL OR leased_by = $2 OR lease_doubted)';

const take = batchStatement<{ taken: boolean }>(`
  UPDATE webhook_state SET leased_by = CASE WHEN ${MAY_HAVE_IT} THEN $2 ELSE leased_by END, lease_doubted = NOT ${MAY_HAVE_IT},
    leased_until = now() + CASE WHEN ${MAY_HAVE_IT} THEN $4::float8 ELSE $5::float8 END * interval '1 second'
  WHERE webhook_id = $1 AND (leased_by = $2 OR (NOT $3 AND (leased_by IS NULL OR leased_until < now())))
  RETURNING leased_by = $2 AS taken`);

const release = batchStatement('UPDATE webhook_state SET leased_by = NULL WHERE webhook_id = $1 AND leased_by = $2');

export interface LeaseRecord {
  take(): Promise<boolean>;
  /** False when another worker has had the lease in between, even if it is free again. */
  renew(): Promise<boolean>;
  release(): Promise<unknown>;
}

/** The database's record of one webhook's lease, as one worker uses it. */
export function leaseRecord(webhookId: string, workerId: string): LeaseRecord {
  const ask = async (onlyIfOurs: boolean) =>
    (await take(webhookId, workerId, onlyIfOurs, leaseSeconds(), graceSeconds())).some(({ taken }) => taken);
  return { take: () => ask(false), renew: () => ask(true), release: () => release(webhookId, workerId) };
}
