import { openRawMessage } from '@/lib/services/emails/raw-message';
import type { MessageLocation } from '@/lib/services/emails/stored-email';
import type { MessageSource } from './message-source';

/** `bytes` spares the database when a small message is still in memory. */
export async function sourceOf(email: MessageLocation, bytes?: Buffer): Promise<MessageSource> {
  const { blobKey, sizeBytes } = email;
  return blobKey ? { blobKey, sizeBytes } : (bytes ?? ((await openRawMessage(email)) as Buffer));
}
