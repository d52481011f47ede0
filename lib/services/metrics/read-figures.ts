import { db } from '@/lib/infra/db';
import { idFloor } from '@/lib/infra/ids';
import { countOpenChains } from '@/lib/services/chains';
import { findNextDue } from '@/lib/services/deliveries/due-deliveries';

interface Totals {
  unprocessed: number;
  oldestUnprocessedAt: Date | null;
  workers: number;
  orphans: number;
  alertsFailing: number;
  databaseBytes: number;
}

export interface Tally {
  webhookId: string;
  metric: string;
  bin: number;
  count: number;
}

export interface WebhookFigures {
  id: string;
  name: string;
  paused: boolean;
  failures: number;
}

/** Each figure is read from the database, so every web process gives the same. None reads the finished emails. */
export async function readFigures() {
  const [[totals], tallies, webhooks, open, refusals, due] = await Promise.all([
    db().$queryRaw<[Totals]>`
      SELECT (SELECT count(*) FROM intake)::int AS unprocessed,
        (SELECT received_at FROM email WHERE id = (SELECT min(email_id) FROM intake)) AS "oldestUnprocessedAt",
        (SELECT count(*) FROM worker WHERE seen_at > now() - interval '8 seconds')::int AS workers,
        (SELECT count(*) FROM orphan_blob)::int AS orphans,
        (SELECT count(*) FROM installation WHERE last_alert->>'succeeded' = 'false')::int AS "alertsFailing",
        pg_database_size(current_database())::float8 AS "databaseBytes"`,
    db().$queryRaw<Tally[]>`
      SELECT webhook_id AS "webhookId", metric, bin, sum(count)::float8 AS count FROM stat GROUP BY 1, 2, 3`,
    db().$queryRaw<WebhookFigures[]>`
      SELECT w.id, name, paused, coalesce(consecutive_failures, 0) AS failures
      FROM webhook w LEFT JOIN webhook_state s ON s.webhook_id = w.id WHERE deleted_at IS NULL ORDER BY w.id`,
    countOpenChains(db()),
    db().refusal.groupBy({ by: ['reason'], where: { id: { gte: idFloor(Date.now() - 3_600_000) } }, _count: true }),
    findNextDue(),
  ]);
  return { ...totals, tallies, webhooks, open, refusals, due };
}
