import type { SignatureResults } from '@/lib/infra/authentication/verify-signatures';
import { packWords } from '@/lib/infra/db/batch-rows';
import type { EmailContent } from '@/lib/mail/digest';
import type { RawMessage } from '@/lib/mail/parsed-email';
import { matchedRoutes, routesForRecipients, type RecipientRoutes } from '@/lib/mail/routing/route-email';
import { routeTerm } from '@/lib/mail/search/terms';
import { planDeliveries, type NewDelivery } from '@/lib/services/deliveries/new-delivery';
import type { StoredEmail } from '@/lib/services/emails/stored-email';
import { postponeEmail } from '@/lib/services/intake/claim-emails';
import { applyRoutes, messageConditions } from './apply-routes';
import { currentSnapshot, type Snapshot } from '@/lib/services/routes/snapshot';
import type { MessageView } from '@/lib/webhook/event';
import { formatReads } from '@/lib/webhook/formats';
import { assignThread } from './assign-thread';
import { checkEmail } from './check-email';
import type { NewReading } from './commit-reading';
import type { Study, StudyRequest } from './study-message';

const DNS_PATIENCE_SECONDS = 3600;

/** The heavy steps, which the worker runs in threads. */
interface MessageWork {
  study(request: StudyRequest): Promise<Study>;
  verifySignatures(): Promise<SignatureResults>;
}

interface Processed {
  reading: NewReading;
  deliveries: NewDelivery[];
  /** For the first attempts: the content, if one of them may read it, and whether one may read the raw message. */
  content?: EmailContent;
  rawMayBeRead: boolean;
}

const mayBeRead = (recipients: RecipientRoutes[], endpoints: Snapshot['endpoints'], view: MessageView) =>
  recipients.some(({ routes }) =>
    routes.some(({ actions }) =>
      actions.some((action) => {
        const endpoint = action.type === 'webhook' && endpoints.get(action.webhookId);
        return endpoint && !endpoint.paused && formatReads(endpoint, view);
      }),
    ),
  );

/** Reads, checks and routes an email, and gives what is to be committed; or nothing, when routing has to wait for DNS. */
export async function processEmail(
  email: StoredEmail,
  raw: RawMessage,
  work: MessageWork,
): Promise<Processed | undefined> {
  const { id, mailFrom, receivedAt } = email;
  const { table, endpoints } = await currentSnapshot();
  const recipients = routesForRecipients(table, email.recipients);

  const study = await work.study({
    id,
    mailFrom,
    recipients: email.recipients,
    imported: !email.clientIp,
    conditions: messageConditions(recipients),
    withContent: mayBeRead(recipients, endpoints, 'content'),
  });
  const [digest, threadId] = await Promise.all([
    checkEmail(email, raw, study, work.verifySignatures),
    assignThread(study.lineage),
  ]);
  const { outcome, matches, record, awaited } = applyRoutes(recipients, mailFrom, digest, study.tested);

  const ageSeconds = (Date.now() - receivedAt.getTime()) / 1000;
  if (awaited && ageSeconds < DNS_PATIENCE_SECONDS) {
    const reason = `A route needs the ${awaited.toUpperCase()} result, and DNS is not answering. Routing waits for up to an hour.`;
    await postponeEmail(id, Math.min(Math.max(ageSeconds / 4, 3), 20), reason);
    return undefined;
  }

  const routing = [{ at: new Date().toISOString(), recipients: record }];
  const terms = [study.terms, packWords(matchedRoutes(routing).map((route) => routeTerm(route.id)))];
  return {
    reading: { id, receivedAt, threadId, outcome, digest, routing, terms },
    deliveries: planDeliveries(id, matches, endpoints),
    content: study.content,
    rawMayBeRead: mayBeRead(recipients, endpoints, 'raw'),
  };
}
