import { expect, test } from 'vitest';
import type { HeldDelivery } from '@/worker/delivery/attempt-delivery';
import { Backlog } from '@/worker/delivery/backlog';

const MEGABYTE = 'x'.repeat(2 ** 20 - 1000);
const EMPTY = { text: '', replyText: '', headers: [] };

test.each([
  ['bytes', { bytes: Buffer.from(MEGABYTE) }],
  ['text', { content: { ...EMPTY, text: MEGABYTE } }],
  ['HTML', { content: { ...EMPTY, html: MEGABYTE } }],
  ['headers', { content: { ...EMPTY, headers: [{ name: 'X-Long', value: MEGABYTE }] } }],
])('a webhook keeps 24 MB of %s at hand, until those deliveries end', (_, atHand) => {
  const backlog = new Backlog('webhook');
  const keeps = (id: number) => {
    backlog.offer({ id: String(id), atHand } as HeldDelivery);
    return backlog.next()!.atHand !== undefined;
  };
  expect(Array.from({ length: 30 }, (_, id) => keeps(id)).filter(Boolean)).toHaveLength(24);
  backlog.release('0');
  expect([keeps(30), keeps(31)]).toEqual([true, false]);
});
