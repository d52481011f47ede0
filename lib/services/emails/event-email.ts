import type { RoutingRun } from '@/lib/contracts/timeline';
import { db } from '@/lib/infra/db';
import type { EmailContent, EmailDigest } from '@/lib/mail/digest';
import { readContent } from '@/lib/mail/read-content';
import type { MessageAccess } from '@/lib/webhook/event';
import { openRawMessage } from './raw-message';
import type { MessageLocation } from './stored-email';

export const digestOf = (reading: { digest: unknown }) => reading.digest as EmailDigest;
export const routingOf = (reading: { routing: unknown }) => reading.routing as RoutingRun[];

/** An email with what processing made of it; nothing while it is unprocessed. */
export async function findEventEmail(id: string) {
  const reading = await db().reading.findUnique({
    where: { emailId: id },
    select: { threadId: true, digest: true, email: true },
  });
  return reading ? { ...reading.email, threadId: reading.threadId, digest: digestOf(reading) } : undefined;
}

/** Reads the message at most once, however many attempts are rendered from it. */
export function accessTo(email: MessageLocation): MessageAccess {
  let opening: ReturnType<MessageAccess['raw']> | undefined;
  let reading: Promise<EmailContent> | undefined;
  const raw = () => (opening ??= openRawMessage(email));
  return { raw, content: () => (reading ??= raw().then(readContent)) };
}
