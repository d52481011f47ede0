import { afterEach, beforeEach, expect, test } from 'vitest';
import { createResolver, createUncachedResolver, isNoRecord, withDeadline } from '@/lib/infra/dns';
import { type Dns, startDns } from '@/tests/support/dns';
import { until } from '@/tests/support/until';

let dns: Dns;
beforeEach(async () => void (dns = await startDns({ 'example.org': { TXT: 'hello', MX: 'mx.example.org' } })));
afterEach(() => dns.stop());

test('a question is asked once, whatever its letter case and however many wait for it', async () => {
  const resolve = createResolver([dns.address]);
  const answers = await Promise.all([resolve('example.org', 'TXT'), resolve('EXAMPLE.org', 'TXT')]);
  expect([...answers, await resolve('example.org', 'TXT')]).toEqual([[['hello']], [['hello']], [['hello']]]);
  expect(dns.count()).toBe(1);
});

test('"no such record" is remembered', async () => {
  const resolve = createResolver([dns.address]);
  for (let round = 0; round < 2; round++) {
    await expect(resolve('absent.example.org', 'A')).rejects.toSatisfy(isNoRecord);
    await expect(resolve('example.org', 'A')).rejects.toSatisfy(isNoRecord);
  }
  expect(dns.count()).toBe(2);
});

test.each(['a..example.org', `${'a'.repeat(64)}.example.org`, 'a b.example.org', 'a\0b.example.org'])(
  'the impossible name %j has no record',
  async (name) => {
    await expect(createResolver([dns.address])(name, 'TXT')).rejects.toSatisfy(isNoRecord);
  },
);

test('a failure is soon forgotten', async () => {
  const resolve = createResolver([dns.address]);
  dns.mode = 'servfail';
  await expect(resolve('example.org', 'TXT')).rejects.toMatchObject({ code: 'ESERVFAIL' });
  dns.mode = 'answer';
  expect(await until('an answer', () => resolve('example.org', 'TXT').catch(() => undefined))).toEqual([['hello']]);
});

test('past a deadline only cached answers are given', async () => {
  const resolve = createResolver([dns.address]);
  await resolve('example.org', 'TXT');
  dns.mode = 'silent';
  const late = withDeadline(resolve, 0);
  await expect(late('example.org', 'MX')).rejects.toMatchObject({ code: 'ETIMEOUT' });
  expect(await late('example.org', 'TXT')).toEqual([['hello']]);
});

test('the uncached resolver sees a change at once', async () => {
  const resolve = createUncachedResolver([dns.address]);
  expect(await resolve('example.org', 'MX')).toMatchObject([{ exchange: 'mx.example.org' }]);
  dns.records['example.org'] = { MX: 'new.example.org' };
  expect(await resolve('example.org', 'MX')).toMatchObject([{ exchange: 'new.example.org' }]);
});
