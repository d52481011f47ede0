import type { EmailDigest } from '@/lib/mail/digest';
import { parseEmail, parseHeadersOnly } from '@/lib/mail/parse/parse-email';
import { testMessage } from '@/lib/mail/routing/conditions';
import { routesForRecipients, type Routing } from '@/lib/mail/routing/route-email';
import type { RouteTable } from '@/lib/mail/routing/route-table';
import { openRawMessage } from '@/lib/services/emails/raw-message';
import type { StoredEmail } from '@/lib/services/emails/stored-email';
import { applyRoutes, messageConditions } from './apply-routes';

/** Runs routes on an email that is already processed. No more of the message is read than the conditions need. */
export async function routeAgain(table: RouteTable, email: StoredEmail, digest: EmailDigest): Promise<Routing> {
  const recipients = routesForRecipients(table, email.recipients);
  const conditions = messageConditions(recipients);
  const parse = conditions.some(({ field }) => field === 'body') ? parseEmail : parseHeadersOnly;
  const message = conditions.every(({ field }) => field === 'subject')
    ? { subject: digest.subject, text: '', headers: [] }
    : await parse(await openRawMessage(email));
  return applyRoutes(
    recipients,
    email.mailFrom,
    digest,
    conditions.map((condition) => testMessage(condition, message)),
  );
}
