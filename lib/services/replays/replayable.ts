import type { DeliveryFilter } from '@/lib/contracts/deliveries';
import { Prisma } from '@/lib/infra/db';
import { matchingDeliveries } from '@/lib/services/deliveries/list-deliveries';

const { sql, empty } = Prisma;

/** An email that its receiver always fails on must not be replayed for ever. */
const MAX_RECOVERY_REPLAYS = 3;

export interface ReplayScope {
  id: string;
  filter: DeliveryFilter;
  origin: string;
}

/** A condition on `delivery d`: what this bulk replay still has to replay. Deliveries made after its start are not its business. */
export const replayable = ({ id, filter, origin }: ReplayScope) => sql`
  ${matchingDeliveries({ ...filter, cursor: id })}
  AND d.origin <> 'probe'
  ${filter.status === 'failed' ? sql`AND d.resolved_at IS NULL` : empty}
  AND d.webhook_id NOT IN (SELECT id FROM webhook WHERE deleted_at IS NOT NULL)
  AND (
    SELECT count(*) FILTER (WHERE status = 'pending' OR bulk_replay_id = ${id}) = 0
      ${origin === 'recovery' ? sql`AND count(*) FILTER (WHERE origin = 'recovery') < ${MAX_RECOVERY_REPLAYS}` : empty}
    FROM delivery WHERE email_id = d.email_id AND replay_of = coalesce(d.replay_of, d.event_id))`;
