import type { EmailStatus } from '@/lib/contracts/emails';
import { db, Prisma } from '@/lib/infra/db';
import type { StoredOutcome } from '@/lib/mail/routing/unrouted';
import { chainsOfEmail } from '@/lib/services/chains';

const { sql } = Prisma;

/** An email's status follows from its deliveries, so no write has to keep it true. Needs `email e` and `reading r`. */
export const STATUS = sql`
  CASE WHEN r.email_id IS NULL THEN 'processing' ELSE (
    SELECT CASE
      WHEN bool_or(status = 'failed') THEN 'failed'
      WHEN bool_or(status = 'pending') THEN 'pending'
      WHEN bool_or(status = 'delivered') THEN 'delivered'
      WHEN count(*) = 0 AND r.outcome = 'unrouted' THEN 'unrouted'
      ELSE 'stored' END
    FROM ${chainsOfEmail(sql`e.id`)} chain) END`;

const withOutcome = (outcome: StoredOutcome) =>
  Prisma.raw(`SELECT email_id FROM reading WHERE outcome = '${outcome}' ORDER BY email_id DESC`);

/** For each status, a superset of its emails' ids that an index gives in order. */
export const CANDIDATES: Record<EmailStatus, Prisma.Sql> = {
  processing: sql`SELECT email_id FROM intake`,
  failed: sql`SELECT email_id FROM delivery WHERE status = 'failed' AND resolved_at IS NULL`,
  pending: sql`SELECT email_id FROM delivery WHERE status = 'pending'`,
  delivered: sql`SELECT email_id FROM delivery WHERE status = 'delivered'`,
  stored: sql`(${withOutcome('stored')}) UNION ALL (${withOutcome('partly_unrouted')}) UNION ALL (SELECT email_id FROM delivery WHERE dismissed_by IS NOT NULL)`,
  unrouted: sql`(${withOutcome('unrouted')}) UNION ALL (${withOutcome('partly_unrouted')})`,
};

/** As many as `status=unrouted` lists from that id on. */
export async function countUnrouted(firstId: string): Promise<number> {
  const [{ count }] = await db().$queryRaw<[{ count: number }]>`
    SELECT count(*)::int FROM reading r WHERE outcome IN ('unrouted', 'partly_unrouted') AND email_id >= ${firstId}
      AND NOT EXISTS (SELECT FROM delivery WHERE email_id = r.email_id AND r.outcome = 'unrouted')`;
  return count;
}
