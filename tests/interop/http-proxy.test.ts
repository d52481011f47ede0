import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import net, { type AddressInfo } from 'node:net';
import path from 'node:path';
import tls, { type TLSSocket } from 'node:tls';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { HttpProxy } from '@/lib/infra/config';
import { createGuardedAgent } from '@/lib/infra/http/guarded-agent';
import { post } from '@/lib/infra/http/post';
import { selfSignedPem } from '@/lib/infra/self-signed';
import { causeOf } from '@/lib/webhook/cause';
import { freePort, launch, startMailslot, startReceiver, type Launched, type Receiver } from '@/tests/support';
import { settled } from '@/tests/support/deliveries';
import { diagnose } from '@/tests/support/doctor';
import { removeFolder, temporaryFolder } from '@/tests/support/processes';

// Every address here is on loopback, and every port is one of this file's own servers.
const PASSWORD = 'hunter2hunter2';
const folder = temporaryFolder();
const [receiverPem, proxyPem] = ['app.test', 'localhost'].map((name) =>
  selfSignedPem(name, new Date(Date.now() + 1e8)),
);
const secureReceiver = https.createServer({ key: receiverPem, cert: receiverPem }, (request, response) => {
  response.writeContinue();
  response.end(`${request.headers.host} ${(request.socket as TLSSocket).servername}`);
});
let securePort: number;
let receiver: Receiver;
let tinyproxy: Launched;
let proxy: HttpProxy;

async function listen(server: net.Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return (server.address() as AddressInfo).port;
}

beforeAll(async () => {
  tls.setDefaultCACertificates([receiverPem!, proxyPem!].map((pem) => pem.slice(pem.indexOf('-----BEGIN CERT'))));
  [securePort, receiver] = [await listen(secureReceiver), await startReceiver()];
  proxy = {
    secure: false,
    host: '127.0.0.1',
    port: await freePort(),
    credentials: `me:${PASSWORD}`,
    directNetworks: [],
  };
  const lines = [`Port ${proxy.port}`, 'Listen 127.0.0.1', `BasicAuth me ${PASSWORD}`, 'LogLevel Info', 'Timeout 60'];
  const file = path.join(folder, 'tinyproxy.conf');
  fs.writeFileSync(file, [...lines, `ConnectPort ${securePort}`, `ConnectPort ${receiver.port}`, ''].join('\n'));
  tinyproxy = launch('tinyproxy', ['-d', '-c', file]);
  await tinyproxy.printed(/Accepting connections/);
});
afterAll(async () => {
  secureReceiver.close().closeAllConnections();
  await Promise.all([tinyproxy.stop('SIGKILL'), receiver.stop()]);
  removeFolder(folder);
});

const tunnels = () => [...tinyproxy.output().matchAll(/: CONNECT (\S+) HTTP/g)].map((found) => found[1]);

function send(url: string, changes: Partial<HttpProxy> = {}, addresses = ['127.0.0.1'], allowed = '127.0.0.0/30') {
  const resolve = async () => addresses.map((address) => ({ address, family: 4 }));
  const agent = createGuardedAgent({ allowedNetworks: [allowed], resolve, proxy: { ...proxy, ...changes } });
  return post(agent, { url, headers: {}, body: Buffer.from('x'), timeoutSeconds: 20 });
}

test('the proxy gets the address that was judged, and the receiver its name in Host and SNI', async () => {
  const outcome = await send(`https://app.test:${securePort}/`, {}, ['127.0.0.9', '127.0.0.2', '127.0.0.1']);
  expect(outcome).toMatchObject({ status: 200, body: `app.test:${securePort} app.test` });
  // The first is not allowed, and nothing listens at the second.
  await expect.poll(tunnels).toEqual([`127.0.0.2:${securePort}`, `127.0.0.1:${securePort}`]);
  expect(causeOf(await send(`https://other.test:${securePort}/`)).code).toBe('certificate_name');
});

test('neither a refused address nor a direct one comes to the proxy', async () => {
  const nobody = { port: await freePort() };
  for (const host of ['app.test', '127.0.0.1']) {
    const url = `http://${host}:${receiver.port}/`;
    expect((await send(url, nobody, undefined, '127.0.0.2/32')).error?.code).toBe('blocked_address');
    expect((await send(url, { ...nobody, directNetworks: ['127.0.0.1/32'] })).status).toBe(200);
  }
});

test('a proxy behind TLS is checked under its own name', async () => {
  const front = tls.createServer({ key: proxyPem, cert: proxyPem }, (socket) => {
    const back = net.connect(proxy.port, '127.0.0.1').on('error', () => {});
    socket
      .on('error', () => {})
      .pipe(back)
      .pipe(socket);
  });
  const secure = { secure: true, port: await listen(front) };
  onTestFinished(() => void front.close());
  const url = `https://app.test:${securePort}/`;
  expect((await send(url, { ...secure, host: 'localhost' })).status).toBe(200);
  expect(causeOf(await send(url, secure)).summary).toMatch(/its proxy.*ALTNAME/);
});

test('each failure has a cause of its own, and none holds the password', async () => {
  const silent = net.createServer();
  onTestFinished(() => void silent.close());
  const silentPort = await listen(silent);
  const url = `https://app.test:${securePort}/`;
  const outcomes = await Promise.all([
    send(url, { port: await freePort() }),
    send(url, { credentials: undefined }),
    send(url, { credentials: `you:${PASSWORD}` }),
    send(`https://app.test:${silentPort}/`),
    send(url, {}, ['127.0.0.2']),
    send(url, { port: silentPort }),
  ]);
  expect(outcomes.map((outcome) => causeOf(outcome).code.replace('proxy_', ''))).toEqual(
    'unreachable credentials credentials refused no_connection no_connection'.split(' '),
  );
  expect(JSON.stringify(outcomes)).not.toContain(PASSWORD);
});

test('webhooks and alerts use MAILSLOT_HTTP_PROXY, and doctor tries it', async () => {
  const address = (user: string) => `http://${user}:${PASSWORD}@127.0.0.1:${proxy.port}`;
  const mailslot = await startMailslot({ env: { MAILSLOT_HTTP_PROXY: address('me'), MAILSLOT_LOG_LEVEL: 'debug' } });
  onTestFinished(mailslot.stop);
  const before = tunnels().length;
  await mailslot.connect('support@example.com', { url: receiver.url, retrySchedule: [] });
  const { headers } = await receiver.first(await mailslot.send('support@example.com'));
  expect(headers).not.toHaveProperty('proxy-authorization');
  await mailslot.api('PATCH', '/v1/settings', { alertUrl: receiver.url });
  expect(await mailslot.api('POST', '/v1/settings/test-alert')).toMatchObject({ succeeded: true });
  await expect.poll(() => tunnels().length).toBe(before + 2);
  expect(await diagnose(mailslot, 'Proxy')).toContain(`ok: It connects to http://127.0.0.1:${receiver.port}.`);
  const away = { MAILSLOT_HTTP_PROXY: `http://127.0.0.1:${await freePort()}` };
  expect(await diagnose(mailslot, 'Proxy', away)).toMatch(/problem: .*ECONNREFUSED/);

  await mailslot.restart({ MAILSLOT_HTTP_PROXY: address('you') });
  const delivery = await settled(mailslot, await mailslot.send('support@example.com'));
  expect(delivery.attempts[0].cause.code).toBe('proxy_credentials');
  const findings = await diagnose(mailslot, 'Proxy');
  expect(findings).toMatch(/problem: .*did not let Mailslot in/);
  const stored = JSON.stringify(await mailslot.sql('SELECT * FROM attempt'));
  for (const secret of [PASSWORD, btoa(`me:${PASSWORD}`), btoa(`you:${PASSWORD}`)])
    expect(stored + findings + mailslot.output()).not.toContain(secret);
});
