import type { StreamedMessage } from '@/lib/mail/parsed-email';
import { collect } from '@/lib/webhook/formats/shared/body';

const SHORT_BYTES = 64 * 1024;
const AHEAD_BYTES = 512 * 1024;

/** Serves short reads from one longer one. A message of 9,000 small files would otherwise ask the store 9,000 times. */
export function readingAhead({ size, read }: StreamedMessage): StreamedMessage {
  let kept = { start: 0, bytes: Buffer.alloc(0) };
  return {
    size,
    async *read(start, end) {
      if (end - start > SHORT_BYTES) return yield* read(start, end);
      if (start < kept.start || end > kept.start + kept.bytes.length)
        kept = { start, bytes: await collect(read(start, Math.min(start + AHEAD_BYTES, size))) };
      yield kept.bytes.subarray(start - kept.start, end - kept.start);
    },
  };
}
