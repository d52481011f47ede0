import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { askRspamd } from '@/lib/infra/rspamd';
import { hang, startReceiver, until } from '@/tests/support';
import { type Rspamd, startRspamd } from '@/tests/support/rspamd';
import { signedMail } from '@/tests/support/signed-mail';

const GTUBE = 'XJS*C4JDBQADN1.NSBN3*2IDNEN*GTUBE-STANDARD-ANTI-UBE-TEST-EMAIL*C.34X';

const email = {
  raw: Buffer.from(signedMail.unsigned.replace(/(?<=^Date: ).*/m, new Date().toUTCString())),
  client: { ip: '192.0.2.1', helo: 'mx.strict.example' },
  hostname: 'mx.strict.example',
  mailFrom: 'ada@strict.example',
  recipients: ['support@example.com', 'søren@例え.example', 'postmaster', 'a..b@example.com'],
  emailId: 'abcdefghijklmn',
};

describe('with rspamd running', () => {
  let rspamd: Rspamd;
  beforeAll(async () => void (rspamd = await startRspamd()));
  afterAll(() => rspamd?.stop());

  test('ordinary mail is not spam, with or without a client and a sender', async () => {
    expect(await askRspamd(rspamd.url, email)).toMatchObject({ isSpam: false, checkedBy: 'rspamd' });
    expect(await askRspamd(`${rspamd.url}/`, { ...email, client: undefined, mailFrom: '' })).toMatchObject({
      isSpam: false,
    });
  });

  test('a streamed message is scanned to its end', async () => {
    const bytes = Buffer.from(`${signedMail.unsigned}${GTUBE}\r\n`);
    const raw = {
      size: bytes.length,
      async *read() {
        yield* [bytes.subarray(0, 100), bytes.subarray(100)];
      },
    };
    expect(await askRspamd(rspamd.url, { ...email, raw })).toMatchObject({
      isSpam: true,
      reasons: [expect.stringContaining('GTUBE')],
    });
  });

  test("a store that fails one email does not count as rspamd's outage", async () => {
    const raw = {
      size: 1000,
      async *read() {
        yield Buffer.from('Subject: x');
        throw new Error('The disk is gone.');
      },
    };
    await expect(askRspamd(rspamd.url, { ...email, raw })).rejects.toThrow('The disk is gone.');
    expect((await askRspamd(rspamd.url, email)).checkedBy).toBe('rspamd');
  });
});

test('the envelope goes in the headers that rspamd reads', async () => {
  const server = await startReceiver(() => ({ body: '{"score":6.123,"action":"add header"}' }));
  expect(await askRspamd(server.url, email)).toEqual({ score: 6.12, isSpam: true, reasons: [], checkedBy: 'rspamd' });
  expect(server.requests[0]).toMatchObject({
    path: '/hook/checkv2',
    headers: { ip: '192.0.2.1', helo: 'mx.strict.example', from: '<ada@strict.example>', 'queue-id': email.emailId },
  });
  await server.stop();
});

test.each([
  [{ status: 500 }, 'status 500'],
  [{ body: '{"score":0,"action":"soft reject"}' }, 'soft reject'],
  [{ body: '<html>' }, 'not a verdict'],
  [{ body: '{"error":"busy"}' }, 'not a verdict'],
])('the answer %j is no verdict', async (answer, message) => {
  const server = await startReceiver(() => answer);
  await expect(askRspamd(server.url, email)).rejects.toThrow(message);
  await server.stop();
});

test('a silent rspamd is left alone for a while, then asked again', async () => {
  const server = await startReceiver(hang);
  await expect(askRspamd(server.url, email, 200)).rejects.toThrow('rspamd did not answer');
  server.handler = () => ({ body: '{"score":0,"action":"no action"}' });
  await expect(askRspamd(server.url, email)).rejects.toThrow('rspamd did not answer');

  expect(await until('a verdict', () => askRspamd(server.url, email).catch(() => undefined))).toMatchObject({
    score: 0,
  });
  await server.stop();
});
