import { randomBytes } from 'node:crypto';
import { expect, test, vi } from 'vitest';
import type { StreamedMessage } from '@/lib/mail/parsed-email';
import { readingAhead } from '@/lib/reader/process/read-ahead';
import { collect } from '@/lib/webhook/formats/shared/body';
import { inChunks } from './formats/support';

test('a thousand short reads ask the store a few times, and every range is right', async () => {
  const bytes = randomBytes(1_000_000);
  const onRead = vi.fn();
  const message = readingAhead(inChunks(bytes, 30_000, onRead) as StreamedMessage);
  const ranges = [...Array.from({ length: 1000 }, (_, n) => [n * 1000, n * 1000 + 1000]), [5, 10], [0, 200_000]];
  for (const [start, end] of ranges)
    expect((await collect(message.read(start!, end!))).equals(bytes.subarray(start, end))).toBe(true);
  expect(onRead).toHaveBeenCalledTimes(4);
});
