import { newId } from '@/lib/infra/ids';
import { digestMessage } from '@/lib/mail/digest';
import { parseEmail } from '@/lib/mail/parse/parse-email';
import { readContent } from '@/lib/mail/read-content';
import { SAMPLE } from '@/lib/mail/sample';
import { lineageOf } from '@/lib/mail/thread';
import type { MessageAccess, WebhookEvent } from '@/lib/webhook/event';
import { eventIdFor } from '@/lib/webhook/event-id';

const UNCHECKED = { result: 'none' } as const;

/** An event about the sample message, with a new id and key each time, so that a receiver does not skip it as a repeat. */
export async function sampleEvent(): Promise<{ event: WebhookEvent; access: MessageAccess }> {
  const { id, mailFrom, recipient, raw } = SAMPLE;
  const parsed = await parseEmail(raw);
  const unique = newId();
  const digest = {
    ...digestMessage(parsed, 'person'),
    authentication: { spf: UNCHECKED, dkim: UNCHECKED, dmarc: UNCHECKED, arc: UNCHECKED },
    spam: { score: 0, isSpam: false, reasons: [], checkedBy: 'built-in' as const },
  };
  return {
    event: {
      eventId: eventIdFor(id, unique),
      idempotencyKey: `${id}_${unique}`,
      replayOf: null,
      routeId: unique,
      routeName: 'Test event',
      recipients: [recipient],
      email: {
        id,
        receivedAt: new Date(),
        sizeBytes: raw.length,
        mailFrom,
        clientIp: '192.0.2.1',
        threadId: lineageOf(parsed, id).own,
        digest,
      },
    },
    access: { raw: async () => raw, content: () => readContent(raw) },
  };
}
