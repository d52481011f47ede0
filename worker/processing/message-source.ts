import { streamedBlob } from '@/lib/infra/store';
import type { RawMessage } from '@/lib/mail/parsed-email';

/** A message in a form that can pass to a thread: its bytes, or where the store has them. */
export type MessageSource = Uint8Array | { blobKey: string; sizeBytes: number };

export function openSource(source: MessageSource): RawMessage {
  return source instanceof Uint8Array
    ? Buffer.from(source.buffer, source.byteOffset, source.length)
    : streamedBlob(source.blobKey, source.sizeBytes);
}
