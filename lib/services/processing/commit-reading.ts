import type { RoutingRun } from '@/lib/contracts/timeline';
import { batchStatement, isRowFault } from '@/lib/infra/batch-sql';
import { batcher } from '@/lib/infra/batcher';
import type { EmailDigest } from '@/lib/mail/digest';
import type { RoutingOutcome } from '@/lib/mail/routing/route-email';
import type { NewDelivery } from '@/lib/services/deliveries/new-delivery';

export interface NewReading {
  id: string;
  receivedAt: Date;
  threadId: string;
  outcome: RoutingOutcome;
  digest: EmailDigest;
  routing: RoutingRun[];
  terms: string;
}

// "IN … IS TRUE" is planned as one hashed look-up for each row, where a plain IN would be a nested loop.
// Only whoever removes an email from the intake writes its result, so processing is safe to run twice.
const insertReadings = batchStatement<{ id: string }>(`
  WITH removed AS (
    DELETE FROM intake WHERE email_id = ANY($1) RETURNING email_id
  ), input AS (
    SELECT * FROM json_to_recordset($2) AS r(id text, "receivedAt" timestamptz, "threadId" text, outcome text, digest json, routing json, terms text)
    WHERE id IN (SELECT email_id FROM removed) IS TRUE
  ), deliveries AS (
    INSERT INTO delivery (id, email_id, webhook_id, event_id, status, recipients, route_id, route_name, idempotency_key, origin, next_attempt_at, created_at)
    SELECT id, "emailId", "webhookId", "eventId", 'pending', recipients, "routeId", "routeName", "idempotencyKey", 'routing', "createdAt", "createdAt"
    FROM json_to_recordset($3) AS d(
      id text, "emailId" text, "webhookId" text, "eventId" text, recipients text[], "routeId" text, "routeName" text, "idempotencyKey" text, "createdAt" timestamptz)
    WHERE "emailId" IN (SELECT email_id FROM removed) IS TRUE
  ), counted AS (
    INSERT INTO stat SELECT date_trunc('hour', "receivedAt"), '', 'received', 0, count(*) FROM input GROUP BY 1 ORDER BY 1
    ON CONFLICT (hour, webhook_id, metric, bin) DO UPDATE SET count = stat.count + excluded.count
  )
  INSERT INTO reading SELECT id, $4, "threadId", outcome, digest, routing, array_to_tsvector(array_remove(string_to_array(terms, ' '), ''))
  FROM input RETURNING email_id AS id`);

/** Resolves to false when the email was deleted, or processed by someone else, in the meantime. */
export const commitReading = batcher({
  maxItems: 500,
  spacingMs: 25,
  isItemFault: isRowFault,
  async run(results: { reading: NewReading; deliveries: NewDelivery[] }[]) {
    const readings = results.map(({ reading }) => reading);
    const deliveries = results.flatMap((result) => result.deliveries);
    const ids = readings.map(({ id }) => id);
    const rows = await insertReadings(ids, JSON.stringify(readings), JSON.stringify(deliveries), new Date());
    const committed = new Set(rows.map(({ id }) => id));
    return ids.map((id) => committed.has(id));
  },
});
