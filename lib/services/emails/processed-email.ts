import type { RoutingRun } from '@/lib/contracts/timeline';
import { batcher } from '@/lib/infra/batcher';
import { batchStatement } from '@/lib/infra/db/batch-sql';
import type { Digest } from '@/lib/mail/digest';
import { STORED_EMAIL_COLUMNS, type StoredEmail } from './stored-email';

/** An email with what processing made of it. Nothing in it changes any more. */
export interface ProcessedEmail extends StoredEmail {
  threadId: string;
  digestJson: string;
}

export const digestOf = (reading: { digest: unknown }) => reading.digest as Digest;
export const routingOf = (reading: { routing: unknown }) => reading.routing as RoutingRun[];

const select = batchStatement<ProcessedEmail>(`
  SELECT ${STORED_EMAIL_COLUMNS}, r.* FROM email,
  LATERAL (SELECT thread_id AS "threadId", digest::text AS "digestJson" FROM reading WHERE email_id = email.id LIMIT 1) r
  WHERE id = ANY($1) AND octet_length(r."digestJson") <= $2`);

/** Those of the emails that are processed, and whose digest is no longer than this. */
export const findProcessedEmails = (ids: string[], maxDigestBytes = 2 ** 30) => select(ids, maxDigestBytes);

/** Nothing for an email that is gone, or not processed yet. */
export const findProcessedEmail = batcher({
  // A digest can have megabytes.
  maxItems: 10,
  async run(ids: string[]) {
    const found = new Map((await findProcessedEmails(ids)).map((email) => [email.id, email]));
    return ids.map((id) => found.get(id));
  },
});
