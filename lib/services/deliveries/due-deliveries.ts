import type { DeliveryOrigin } from '@/lib/contracts/deliveries';
import { batchStatement } from '@/lib/infra/db/batch-sql';
import type { MessageLocation } from '@/lib/services/emails/stored-email';
import type { EventEmail, WebhookEvent } from '@/lib/webhook/event';

export interface DueDelivery extends WebhookEvent {
  id: string;
  webhookId: string;
  origin: DeliveryOrigin;
  attemptCount: number;
  createdAt: Date;
  dueAt: Date;
  email: EventEmail & MessageLocation;
}

type Row = Omit<DueDelivery, 'email'> & Omit<DueDelivery['email'], 'id'> & { emailId: string };

const selectDue = batchStatement<Row>(`
  SELECT d.id, d.webhook_id AS "webhookId", d.event_id AS "eventId", d.idempotency_key AS "idempotencyKey", d.replay_of AS "replayOf",
    d.route_id AS "routeId", d.route_name AS "routeName", d.recipients, d.origin, d.attempt_count AS "attemptCount",
    d.created_at AS "createdAt", d.next_attempt_at AS "dueAt", d.email_id AS "emailId", e.*, r.*
  FROM (
    SELECT * FROM delivery
    WHERE status = 'pending' AND webhook_id = $1 AND (bulk_replay_id IS NOT NULL) = $2 AND next_attempt_at <= $3
      AND id NOT IN (SELECT unnest($4::text[]))
    ORDER BY next_attempt_at LIMIT $5) d,
  LATERAL (SELECT received_at AS "receivedAt", size_bytes AS "sizeBytes", mail_from AS "mailFrom", client_ip AS "clientIp", blob_key AS "blobKey"
    FROM email WHERE id = d.email_id LIMIT 1) e,
  LATERAL (SELECT thread_id AS "threadId", digest FROM reading WHERE email_id = d.email_id LIMIT 1) r`);

/** A webhook's due deliveries, longest due first: either those of bulk replays or all others. */
export async function findDueDeliveries(
  webhookId: string,
  ofBulkReplays: boolean,
  except: string[],
  limit: number,
): Promise<DueDelivery[]> {
  const rows = await selectDue(webhookId, ofBulkReplays, new Date(), except, limit);
  return rows.map(
    ({ emailId: id, receivedAt, sizeBytes, mailFrom, clientIp, blobKey, threadId, digest, ...delivery }) => ({
      ...delivery,
      email: { id, receivedAt, sizeBytes, mailFrom, clientIp, blobKey, threadId, digest },
    }),
  );
}

const firstDue = (bulk: boolean) => `(
  SELECT next_attempt_at FROM delivery WHERE status = 'pending' AND webhook_id = w.id AND (bulk_replay_id IS NOT NULL) = ${bulk}
  ORDER BY next_attempt_at LIMIT 1)`;

const selectNext = batchStatement<{ webhookId: string; dueAt: Date; deleted: boolean }>(`
  SELECT * FROM (
    SELECT id AS "webhookId", deleted_at IS NOT NULL AS deleted, least(${firstDue(false)}, ${firstDue(true)}) AS "dueAt"
    FROM webhook w WHERE (NOT paused OR deleted_at IS NOT NULL) AND ($1::text IS NULL OR id = $1) OFFSET 0) due
  WHERE "dueAt" IS NOT NULL`);

/** When each webhook that is not paused, or just this one, has its next delivery due. */
export const findNextDue = (webhookId?: string) => selectNext(webhookId ?? null);
