import { notFound } from '@/lib/contracts/errors';
import type { PreviewRequest } from '@/lib/contracts/webhooks';
import { db } from '@/lib/infra/db';
import { showBody } from '@/lib/services/deliveries/present-attempt';
import { renderRequest } from '@/lib/services/deliveries/render-request';
import { inputsFor } from '@/lib/services/deliveries/send-attempt';
import { findProcessedEmail } from '@/lib/services/emails/processed-email';
import { startOf } from '@/lib/webhook/body-start';
import { eventIdFor } from '@/lib/webhook/event-id';
import { formats } from '@/lib/webhook/formats';
import { sampleEvent } from './sample-event';

async function eventAbout(emailId: string, oneRecipient?: boolean) {
  const email = await findProcessedEmail(emailId);
  if (!email) throw notFound('processed email');
  const recipients = oneRecipient ? email.recipients.slice(0, 1) : email.recipients;
  const ids = {
    eventId: eventIdFor(emailId, 'preview'),
    idempotencyKey: `${emailId}_preview`,
    replayOf: null,
    routeId: null,
    routeName: null,
  };
  return { ...ids, recipients, email };
}

export async function previewFormat(request: PreviewRequest) {
  const newest = () => db().reading.findFirst({ orderBy: { emailId: 'desc' }, select: { emailId: true } });
  const emailId = request.emailId ?? (await newest())?.emailId ?? null;
  const event = await (emailId ? eventAbout(emailId, formats[request.format].eventPerRecipient) : sampleEvent());
  const { contentType, body, inputs, signed, close } = await renderRequest(event, inputsFor(request), []);
  return { ...showBody(await startOf(body).finally(close), signed.bytes, inputs), contentType, emailId };
}
