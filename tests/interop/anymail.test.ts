import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { message, startMailslot, type Mailslot } from '@/tests/support';
import { LATIN_1 } from '@/tests/support/latin-1-message';
import { FILE_SIZES, finished, invoice, PYTHON, startServer, SUBJECT, TEXT, withLf, type Server } from './support';

const BASIC_AUTH = 'anymail:a-long-password';
const SIGNING_KEY = 'key-from-the-mailgun-account';

let mailslot: Mailslot;
let django: Server;
beforeAll(async () => {
  mailslot = await startMailslot();
  django = await startServer(PYTHON, [`${import.meta.dirname}/django/project.py`], { BASIC_AUTH, SIGNING_KEY });
});
afterAll(() => Promise.all([mailslot?.stop(), django?.stop()]));

function connect(recipient: string, format: string, { credentials = BASIC_AUTH, secret = SIGNING_KEY } = {}) {
  const url = `http://${credentials}@127.0.0.1:${django.port}/anymail/${format.replace('-raw', '')}/inbound/`;
  return mailslot.connect(recipient, { url, format, secret, retrySchedule: [] });
}

/** What Anymail makes of an email. */
async function read(recipient: string, email: string | Buffer, from = 'bounce+a=b@example.org') {
  expect(await finished(mailslot, await mailslot.send(recipient, email, { from })), django.output()).toEqual([200]);
  return (await (await fetch(`${django.url}/read`)).json()).at(-1);
}

describe.each(['postmark', 'postmark-raw', 'sendgrid', 'sendgrid-raw', 'mailgun', 'mailgun-raw'])('%s', (format) => {
  const recipient = `${format}+77@example.com`;
  beforeAll(() => connect(`${format}@example.com`, format));

  test.each(FILE_SIZES)('Anymail reads an email with a file of %i bytes', async (size) => {
    const { email, file, logo } = invoice(size);
    const got = await read(recipient, email);
    expect({ ...got, text: withLf(got.text) }).toEqual({
      envelope: { from: 'bounce+a=b@example.org', to: recipient },
      from: expect.stringContaining('<ada@example.org>'),
      ...{ subject: SUBJECT, text: TEXT, html: '<p>Grüße</p>' },
      ...{ attachments: [file], inline: { 'logo@a.test': logo }, spamScore: expect.any(Number) },
    });
  });

  test('Anymail reads a bounce with no files, and repeated or forged headers', async () => {
    const forged = 'X-Spam-Score: 99\r\nX-Mailgun-Sscore: 99\r\nMessage-ID: <twice@example.org>\r\nSubject: First\r\n';
    const got = await read(recipient, forged + message({ text: TEXT }), '');
    expect([got.subject, withLf(got.text), got.attachments]).toEqual(['First', TEXT, []]);
    expect(got.envelope.from).toBeFalsy();
    expect(got.spamScore).toBeLessThan(99);
  });

  test.each([undefined, 'Mail Delivery <MAILER-DAEMON>'])('Anymail reads an email from %s', async (From) => {
    const got = await read(recipient, message({ text: TEXT, to: 'Everyone <all>', headers: { From } }), '');
    expect(withLf(got.text)).toBe(TEXT);
  });

  test.each(['a"; name="token', `${'請'.repeat(400)}.pdf`, 'folder/', '..'])(
    'Anymail gets a file with an awkward name: %#',
    async (name) => {
      const { email, file } = invoice(100, name);
      expect((await read(recipient, email)).attachments).toMatchObject([{ base64: file.base64 }]);
    },
  );

  // Django itself replaces what is not UTF-8 in a form field, as the whole message is in these two.
  if (!['sendgrid-raw', 'mailgun-raw'].includes(format))
    test('Anymail reads an email that is not UTF-8', async () => {
      expect(await read(recipient, LATIN_1.bytes)).toMatchObject({
        ...{ subject: LATIN_1.subject, text: LATIN_1.text },
        attachments: [{ base64: LATIN_1.file.toString('base64') }],
      });
    });
});

test.each([
  ['password', { credentials: 'anymail:wrong' }],
  ['key', { secret: 'wrong' }],
])('Anymail refuses a wrong %s', async (what, wrong) => {
  await connect(`${what}@example.com`, 'mailgun', wrong);
  expect(await finished(mailslot, await mailslot.send(`${what}@example.com`))).toEqual([400]);
});
