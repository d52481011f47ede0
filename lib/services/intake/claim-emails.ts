import { batchStatement } from '@/lib/infra/db/batch-sql';
import type { StoredEmail } from '@/lib/services/emails/stored-email';

/** For this long a worker has an email to itself. Should it take longer, a second one only repeats the work. */
export const RESERVED_SECONDS = 15;

const claim = batchStatement<StoredEmail>(`
  WITH claimed AS (
    UPDATE intake SET due_at = now() + interval '${RESERVED_SECONDS} seconds' WHERE email_id = ANY(ARRAY(
      SELECT email_id FROM intake WHERE due_at <= now() AND email_id NOT IN (SELECT unnest($1::text[]))
      ORDER BY email_id LIMIT $2 FOR UPDATE SKIP LOCKED))
    RETURNING email_id
  )
  SELECT id, received_at AS "receivedAt", mail_from AS "mailFrom", recipients, size_bytes AS "sizeBytes",
    client_ip AS "clientIp", helo, blob_key AS "blobKey"
  FROM email WHERE id = ANY(ARRAY(SELECT email_id FROM claimed)) ORDER BY id`);

/** Takes unprocessed emails that nobody is working on: imported ones, postponed ones and those of a worker that died. */
export const claimEmails = (alreadyHeld: string[], limit: number) => claim(alreadyHeld, limit);

const postpone = batchStatement(
  `UPDATE intake SET due_at = now() + $2 * interval '1 second', waiting_for = $3 WHERE email_id = $1`,
);

export async function postponeEmail(id: string, seconds: number, reason: string): Promise<void> {
  await postpone(id, seconds, reason);
}
