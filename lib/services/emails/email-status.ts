import type { EmailStatus } from '@/lib/contracts/emails';
import { Prisma } from '@/lib/infra/db';

const { sql } = Prisma;

/** An email's status follows from its deliveries, so no write has to keep it true. Needs `email e` and `reading r`. */
export const STATUS = sql`
  CASE WHEN r.email_id IS NULL THEN 'processing' ELSE (
    SELECT CASE
      WHEN bool_or(status = 'failed' AND resolved_at IS NULL) THEN 'failed'
      WHEN bool_or(status = 'pending') THEN 'pending'
      WHEN bool_or(status = 'delivered') THEN 'delivered'
      WHEN count(*) = 0 AND r.outcome = 'unrouted' THEN 'unrouted'
      ELSE 'stored' END
    FROM delivery WHERE email_id = e.id) END`;

/** For each status, a superset of its emails' ids that an index gives in order. */
export const CANDIDATES: Record<EmailStatus, Prisma.Sql> = {
  processing: sql`SELECT email_id FROM intake`,
  failed: sql`SELECT email_id FROM delivery WHERE status = 'failed' AND resolved_at IS NULL`,
  pending: sql`SELECT email_id FROM delivery WHERE status = 'pending'`,
  delivered: sql`SELECT email_id FROM delivery WHERE status = 'delivered'`,
  stored: sql`(SELECT email_id FROM reading WHERE outcome = 'stored') UNION ALL (SELECT email_id FROM delivery WHERE dismissed_by IS NOT NULL)`,
  unrouted: sql`SELECT email_id FROM reading WHERE outcome = 'unrouted'`,
};
