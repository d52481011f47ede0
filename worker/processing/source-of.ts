import { openRawMessage } from '@/lib/services/emails/raw-message';
import type { MessageLocation } from '@/lib/services/emails/stored-email';
import type { MessageSource } from './message-source';

/** `bytes` spares the database or the store when the message is still in memory. */
export async function sourceOf(email: MessageLocation, bytes?: Buffer): Promise<MessageSource> {
  const { blobKey, sizeBytes } = email;
  return bytes ?? (blobKey ? { blobKey, sizeBytes } : ((await openRawMessage(email)) as Buffer));
}
