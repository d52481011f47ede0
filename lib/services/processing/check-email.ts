import { authenticate, type AuthenticationRequest } from '@/lib/infra/authentication/authenticate';
import { config } from '@/lib/infra/config';
import { log } from '@/lib/infra/log';
import { askRspamd } from '@/lib/infra/rspamd';
import type { EmailDigest } from '@/lib/mail/digest';
import type { RawMessage } from '@/lib/mail/parsed-email';
import { scoreSpam } from '@/lib/mail/spam/score-spam';
import type { StoredEmail } from '@/lib/services/emails/stored-email';
import type { Study } from './study-message';

const RSPAMD_DOWN = 'rspamd gave no verdict, so the built-in spam check was used.';

/** Adds the verdicts of authentication and of the spam check to what was read. */
export async function checkEmail(
  { id: emailId, mailFrom, recipients, clientIp, helo }: StoredEmail,
  raw: RawMessage,
  { digest, facts, evidence }: Study,
  verifySignatures: AuthenticationRequest['verifySignatures'],
): Promise<EmailDigest> {
  const client = clientIp ? { ip: clientIp, helo: helo ?? '' } : undefined;
  const { rspamdUrl } = config();
  const { authentication, hostname } = await authenticate({ client, mailFrom, email: facts, verifySignatures });
  const outsideVerdict = rspamdUrl
    ? await askRspamd(rspamdUrl, { raw, client, hostname, mailFrom, recipients, emailId }).catch((err: unknown) =>
        log().warn({ err, emailId }, RSPAMD_DOWN),
      )
    : undefined;
  const spam = outsideVerdict ?? scoreSpam({ evidence, authentication, hostname, client, mailFrom });
  const problems = rspamdUrl && !outsideVerdict ? [...digest.problems, RSPAMD_DOWN] : digest.problems;
  return { ...digest, problems, authentication, hostname, spam };
}
