import { notFound } from '@/lib/contracts/errors';
import type { PreviewRequest } from '@/lib/contracts/webhooks';
import { db } from '@/lib/infra/db';
import { showBody } from '@/lib/services/deliveries/present-attempt';
import { renderEvent } from '@/lib/services/deliveries/render-event';
import { inputsFor } from '@/lib/services/deliveries/send-attempt';
import { accessTo, findEventEmail } from '@/lib/services/emails/event-email';
import { eventIdFor } from '@/lib/webhook/event-id';
import { formats } from '@/lib/webhook/formats';
import { sampleEvent } from './sample-event';

async function eventAbout(emailId: string, oneRecipient?: boolean) {
  const email = await findEventEmail(emailId);
  if (!email) throw notFound('processed email');
  const recipients = oneRecipient ? email.recipients.slice(0, 1) : email.recipients;
  const ids = {
    eventId: eventIdFor(emailId, 'preview'),
    idempotencyKey: `${emailId}_preview`,
    replayOf: null,
    routeId: null,
    routeName: null,
  };
  return { event: { ...ids, recipients, email }, access: accessTo(email) };
}

export async function previewFormat(request: PreviewRequest) {
  const newest = () => db().reading.findFirst({ orderBy: { emailId: 'desc' }, select: { emailId: true } });
  const emailId = request.emailId ?? (await newest())?.emailId ?? null;
  const { event, access } = await (emailId
    ? eventAbout(emailId, formats[request.format].eventPerRecipient)
    : sampleEvent());
  const inputs = inputsFor(request);
  const { contentType, body } = await renderEvent(event, inputs, access);
  return { ...(await showBody(body, inputs)), contentType, emailId };
}
