import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startMailslot, type Mailslot } from '@/tests/support';
import { LATIN_1 } from '@/tests/support/latin-1-message';
import { removeFolder, temporaryFolder } from '@/tests/support/processes';
import { FILE_SIZES, finished, invoice, startServer, SUBJECT, TEXT, withLf, type Server } from './support';

const PASSWORD = 'the-ingress-password';
const SIGNING_KEY = 'key-from-the-mailgun-account';

const folder = temporaryFolder();
let mailslot: Mailslot;
let rails: Server;
beforeAll(async () => {
  const env = {
    RAILS_ENV: 'production',
    RAILS_INBOUND_EMAIL_PASSWORD: PASSWORD,
    MAILGUN_INGRESS_SIGNING_KEY: SIGNING_KEY,
  };
  mailslot = await startMailslot();
  rails = await startServer('/usr/bin/ruby', [`${import.meta.dirname}/rails/app.rb`], env, folder);
});
afterAll(async () => {
  await Promise.all([mailslot?.stop(), rails?.stop()]);
  removeFolder(folder);
});

describe.each([
  ['postmark-raw', 'postmark', ''],
  ['sendgrid-raw', 'sendgrid', ''],
  ['mailgun-raw', 'mailgun', '/mime'],
  ['raw', 'relay', ''],
])('%s', (format, ingress, suffix) => {
  const recipient = `${format}@example.com`;
  function connect(address: string, password: string, secret: string) {
    const url = `http://actionmailbox:${password}@127.0.0.1:${rails.port}/rails/action_mailbox/${ingress}/inbound_emails${suffix}`;
    return mailslot.connect(address, { url, format, secret, retrySchedule: [] });
  }
  beforeAll(async () => {
    await fetch(`${rails.url}/ingress/${ingress}`, { method: 'PUT' });
    await connect(recipient, PASSWORD, SIGNING_KEY);
  });

  /** What reached the mailbox, and the message as Mailslot has it. */
  async function ingest(email: string | Buffer) {
    const id = await mailslot.send(recipient, email);
    expect(await finished(mailslot, id), rails.output()).toEqual([204]);
    const got = (await (await fetch(`${rails.url}/read`)).json()).at(-1);
    const stored = Buffer.from(await (await mailslot.request('GET', `/v1/emails/${id}/raw`)).arrayBuffer());
    return { ...got, text: withLf(got.text), isUnchanged: Buffer.from(got.source, 'base64').includes(stored) };
  }

  test.each(FILE_SIZES)('Action Mailbox ingests an email with a file of %i bytes', async (size) => {
    const { email, file, logo } = invoice(size, 'invoice.pdf');
    const got = await ingest(email);
    expect(got).toMatchObject({ subject: SUBJECT, text: TEXT, attachments: [file, logo], isUnchanged: true });
    // Rails 6.1 reads no envelope from Postmark.
    if (ingress !== 'postmark') expect(got.recipients).toContain(recipient);
  });

  test('Action Mailbox ingests an email that is not UTF-8', async () => {
    expect(await ingest(LATIN_1.bytes)).toMatchObject({
      text: LATIN_1.text,
      attachments: [{ base64: LATIN_1.file.toString('base64') }],
      isUnchanged: ingress !== 'postmark',
    });
  });

  test('Action Mailbox refuses wrong credentials', async () => {
    await connect(`wrong-${recipient}`, 'wrong', 'wrong');
    expect(await finished(mailslot, await mailslot.send(`wrong-${recipient}`))).toEqual([401]);
  });
});
