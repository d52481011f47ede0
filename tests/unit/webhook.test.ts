import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { batcher } from '@/lib/infra/batcher';
import { idFloor, newId } from '@/lib/infra/ids';
import { addressRefusal, isPublicAddress } from '@/lib/webhook/address-policy';
import { emailIdOfEvent, eventIdFor } from '@/lib/webhook/event-id';
import { nextAttemptTime } from '@/lib/webhook/retry';

test.each([
  ...[
    '10.0.0.1',
    '172.16.0.1',
    '192.168.1.1',
    '127.0.0.1',
    '0.0.0.0',
    '169.254.0.9',
    '100.64.0.1',
    '198.18.0.1',
    '224.0.0.1',
    '255.255.255.255',
  ],
  ...[
    '::',
    '::1',
    'fe80::1',
    'fd00::1',
    'fec0::1',
    '::ffff:10.0.0.1',
    '::a00:1',
    '64:ff9b::a00:1',
    '2002:a00:1::',
    '2001::1',
    'not an address',
  ],
])('%s is not public', (address) => expect(isPublicAddress(address)).toBe(false));

test.each(['11.0.0.1', '2a00::1', '64:ff9b::b00:1'])('%s is public, and needs HTTPS', (address) => {
  expect(addressRefusal(address, 'https:', () => false)).toBeUndefined();
  expect(addressRefusal(address, 'http:', () => false)).toMatch(/needs HTTPS/);
});

test.each([
  [429, '120', 120],
  [503, 'Thu, 01 Jan 1970 00:05:00 GMT', 300],
  [503, '5', 60],
  [503, '999999', 3600],
  [503, 'soon', 60],
  [500, '120', 60],
])('after %i with Retry-After %s, a wait of 60 becomes %i', (status, value, seconds) => {
  expect(nextAttemptTime([60], 1, { status, headers: { 'retry-after': value } }, 0)).toEqual(new Date(seconds * 1000));
});

test('Retry-After adds no attempt', () => {
  expect(nextAttemptTime([60], 2, { status: 429, headers: { 'retry-after': '5' } }, 0)).toBeNull();
});

test('an event id gives back its email id', async () => {
  const property = fc.property(fc.stringMatching(/^[0-9a-z]{14}$/), (emailId) => {
    expect(eventIdFor(emailId, 'a')).toMatch(/^evt_[0-9a-f]{32}$/);
    expect(eventIdFor(emailId, 'a')).not.toBe(eventIdFor(emailId, 'b'));
    expect(emailIdOfEvent(eventIdFor(emailId, 'a'))).toBe(emailId);
  });
  await fc.assert(property, { seed: 1 });
});

test('ids sort in the order of their making, even within a millisecond', () => {
  const now = Date.now();
  const ids = Array.from({ length: 1000 }, () => newId(now));
  expect([idFloor(now), ...ids, idFloor(now + 1)]).toEqual([idFloor(now), ...new Set(ids), idFloor(now + 1)].sort());
});

test('what gathers while a batch runs goes into the next, and a bad item fails alone', async () => {
  const batches: string[][] = [];
  const first = Promise.withResolvers<void>();
  const add = batcher({
    maxItems: 10,
    isItemFault: () => true,
    async run(items: string[]) {
      if (batches.push(items) === 1) await first.promise;
      if (items.includes('bad')) throw new Error('refused');
      return items;
    },
  });
  const results = [add('early')];
  await new Promise(setImmediate);
  results.push(add('good'), add('bad').catch(String));
  first.resolve();
  expect(await Promise.all(results)).toEqual(['early', 'good', 'Error: refused']);
  expect(batches).toEqual([['early'], ['good', 'bad'], ['good'], ['bad']]);
});
