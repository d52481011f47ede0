import { once } from 'node:events';
import dgram from 'node:dgram';
import net from 'node:net';
import dnsPacket from 'dns-packet';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { createResolver, createUncachedResolver, isNoRecord, withDeadline } from '@/lib/infra/dns';
import { type Dns, startDns } from '@/tests/support/dns';
import { freePort } from '@/tests/support/free-port';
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

test.each([
  'a..example.org',
  `${'a'.repeat(64)}.example.org`,
  'a+..example.org',
  `${'+'.repeat(64)}.example.org`,
  'a\0b.example.org',
])('the impossible name %j has no record', async (name) => {
  await expect(createResolver([dns.address])(name, 'TXT')).rejects.toSatisfy(isNoRecord);
});

test.each(['a+b', 'a=b', 'a:b', 'a b', 'a\\b', 'a@b', '%'])(
  'the label %j is asked for like any other',
  async (label) => {
    const name = `${label}.example.org`;
    dns.records[name] = { A: '192.0.2.1', TXT: 'hello', MX: 'mx.example.org' };
    const resolve = createUncachedResolver([dns.address]);
    expect(await resolve(name, 'A')).toEqual(['192.0.2.1']);
    expect(await resolve(`${name}.`, 'TXT')).toEqual([['hello']]);
    expect(await resolve(name, 'MX')).toEqual([{ exchange: 'mx.example.org', priority: 10 }]);
    await expect(resolve(name, 'AAAA')).rejects.toMatchObject({ code: 'ENODATA' });
    await expect(resolve(`x${name}`, 'A')).rejects.toMatchObject({ code: 'ENOTFOUND' });
    dns.mode = 'servfail';
    await expect(resolve(name, 'A')).rejects.toMatchObject({ code: 'ESERVFAIL' });
  },
);

test('such a name goes on to the next server, and to TCP for a long answer', async () => {
  const [host, port] = ['127.0.0.2', await freePort()];
  const udp = dgram.createSocket('udp4').on('message', (query, peer) => {
    const response = { ...dnsPacket.decode(query), type: 'response' as const, flags: dnsPacket.TRUNCATED_RESPONSE };
    udp.send(dnsPacket.encode(response), peer.port, peer.address);
  });
  const answers = [{ name: 'a+b.example.org', type: 'TXT' as const, data: 'long' }];
  const tcp = net.createServer((socket) =>
    socket.once('data', (query: Buffer) =>
      socket.end(dnsPacket.streamEncode({ ...dnsPacket.streamDecode(query), type: 'response', answers })),
    ),
  );
  await Promise.all([once(udp.bind(port, host), 'listening'), once(tcp.listen(port, host), 'listening')]);
  onTestFinished(() => void [udp.close(), tcp.close()]);
  dns.mode = 'servfail';
  expect(await createResolver([dns.address, `${host}:${port}`])('a+b.example.org', 'TXT')).toEqual([['long']]);
});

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
