import { expect, test } from 'vitest';
import { createGuardedAgent } from '@/lib/infra/http/guarded-agent';
import { post } from '@/lib/infra/http/post';
import { startMailslot, startReceiver } from '@/tests/support';
import { settled } from '@/tests/support/deliveries';

// Every address here is on loopback, so a guard that failed would reach only this test's own server.
function send(url: string, allowedNetworks: string[], answers: string[][] = [['127.0.0.1']]) {
  const resolve = async () =>
    (answers.shift() ?? []).map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
  return post(createGuardedAgent({ allowedNetworks, resolve }), {
    url,
    headers: {},
    body: Buffer.from('x'),
    timeoutSeconds: 20,
  });
}

test.each(['app.example.com', '127.0.0.1', '2130706433', '0x7f.1', '127.1', '[::ffff:127.0.0.1]', '[::1]'])(
  'a private address is refused when reached as %s',
  async (host) => {
    const receiver = await startReceiver();
    for (const scheme of ['http', 'https'])
      expect((await send(`${scheme}://${host}:${receiver.port}/`, [])).error?.code).toBe('blocked_address');
    expect(receiver.requests).toEqual([]);
  },
);

test('an allowed network is reached, at the very address that was judged', async () => {
  const receiver = await startReceiver();
  const url = `http://app.example.com:${receiver.port}/`;
  expect((await send(url, ['127.0.0.1/32'], [['127.0.0.1'], ['127.0.0.2']])).status).toBe(200);
  // The server listens on the address that is not allowed, so nothing answers at the one that is.
  expect((await send(url, ['127.0.0.2/32'], [['127.0.0.1', '127.0.0.2']])).error?.code).toBe('ECONNREFUSED');
  expect(receiver.requests).toHaveLength(1);
});

test('a failing look-up is a failed attempt, not a pass', async () => {
  const resolve = () => Promise.reject(Object.assign(new Error('no such name'), { code: 'ENOTFOUND' }));
  const outcome = await post(createGuardedAgent({ allowedNetworks: [], resolve }), {
    url: 'https://app.example.com/',
    headers: {},
    body: Buffer.alloc(0),
    timeoutSeconds: 20,
  });
  expect(outcome.error?.code).toBe('ENOTFOUND');
});

test('outside local mode, loopback is refused when saved and when sent to, while the test receiver still works', async ({
  onTestFinished,
}) => {
  const mailslot = await startMailslot();
  onTestFinished(mailslot.stop);
  const receiver = await startReceiver();
  const { webhook } = await mailslot.connect('support@example.com', { url: receiver.url, retrySchedule: [] });
  await mailslot.restart({ MAILSLOT_URL: 'https://mail.example.com' });

  for (const [method, path, field, url] of [
    ['POST', '/v1/webhooks', 'url', receiver.url],
    ['POST', '/v1/webhooks', 'url', `https://localhost:${receiver.port}/`],
    ['PATCH', '/v1/settings', 'alertUrl', receiver.url],
  ] as const) {
    const answer = await mailslot.request(method, path, { [field]: url });
    expect([answer.status, (await answer.json()).error.details[0].field]).toEqual([422, field]);
  }
  expect((await settled(mailslot, await mailslot.send('support@example.com'))).attempts[0].cause.code).toBe(
    'blocked_address',
  );
  expect((await mailslot.api('POST', `/v1/webhooks/${webhook.id}/test`)).cause.code).toBe('blocked_address');
  expect(receiver.requests).toEqual([]);

  await mailslot.connect('trial@example.com', { url: 'mailslot://test-receiver/ok' });
  expect((await settled(mailslot, await mailslot.send('trial@example.com'))).status).toBe('delivered');
});
