import { createHmac } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { FORMAT_DEFAULTS } from '@/lib/contracts/webhook-fields';
import { message } from '@/tests/support/message';
import { AT, bytesOf, render, SECRET, TRACE } from './support';

const BYTES = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
const DATE = 'Tue, 5 Jan 2027 10:12:31 +0100';
const TEXT = 'Grüße & 100% 📬\n\nOn Monday, Support <support@example.com> wrote:\n> Earlier';
const HTML = '<p>Grüße <img src="cid:logo@example.org"></p>';
const parts = {
  from: '=?utf-8?Q?M=C3=BCller=2C_Ada?= <ada+work@example.org>',
  to: 'Support <Support+77@example.com>, other@example.com',
  subject: 'Re: Rechnung €',
  messageId: '<b@example.org>',
  text: TEXT,
  html: HTML,
  headers: {
    Date: DATE,
    Cc: 'cc@example.org',
    'Reply-To': 'Desk <desk@example.org>',
    'In-Reply-To': '<a@example.com>',
  },
};
const email = message({
  ...parts,
  attachments: [
    { fileName: 'Übersicht.bin', content: BYTES },
    { fileName: 'logo.png', content: 'PNG', contentType: 'image/png', contentId: 'logo@example.org' },
  ],
});
const FROM = '"Müller, Ada" <ada+work@example.org>';
const TO = 'Support <Support+77@example.com>, other@example.com';

test('mailofly', async () => {
  expect(await (await render('mailofly', email)).json()).toEqual({
    event: 'email.received',
    created_at: '2027-01-05T09:12:40.000Z',
    data: {
      message_id: 'email1',
      from: FROM,
      to: ['Support+77@example.com', 'other@example.com'],
      reply_to: ['desk@example.org'],
      subject: 'Re: Rechnung €',
      text: TEXT,
      html: HTML,
      headers: expect.objectContaining({ 'message-id': '<b@example.org>', 'in-reply-to': '<a@example.com>' }),
      attachments: [
        {
          ...{ filename: 'Übersicht.bin', content_type: 'application/octet-stream', size: 256 },
          download_url: 'attachments/email1_1?for=604800000',
        },
        { filename: 'logo.png', content_type: 'image/png', size: 3, download_url: expect.any(String) },
      ],
    },
  });
});

describe('postmark', () => {
  test('has the fields of Postmark', async () => {
    const { Headers, MessageID, ...body } = await (await render('postmark', email)).json();
    const bare = (Email: string) => ({ Email, Name: '', MailboxHash: '' });
    expect(body).toEqual({
      From: 'ada+work@example.org',
      FromName: 'Müller, Ada',
      FromFull: { Email: 'ada+work@example.org', Name: 'Müller, Ada', MailboxHash: 'work' },
      To: TO,
      ToFull: [{ Email: 'Support+77@example.com', Name: 'Support', MailboxHash: '77' }, bare('other@example.com')],
      ...{ Cc: 'cc@example.org', CcFull: [bare('cc@example.org')], Bcc: '', BccFull: [] },
      ...{ OriginalRecipient: 'support+77@example.com', MailboxHash: '77', MessageStream: 'inbound', Tag: '' },
      ...{ Subject: 'Re: Rechnung €', ReplyTo: 'desk@example.org', Date: DATE },
      ...{ TextBody: TEXT, HtmlBody: HTML, StrippedTextReply: 'Grüße & 100% 📬' },
      Attachments: [
        {
          ...{ Name: 'Übersicht.bin', ContentType: 'application/octet-stream', ContentLength: 256, ContentID: '' },
          Content: BYTES.toString('base64'),
        },
        {
          Name: 'logo.png',
          Content: 'UE5H',
          ContentType: 'image/png',
          ContentLength: 3,
          ContentID: 'logo@example.org',
        },
      ],
    });
    expect(z.uuid().parse(MessageID)).toBe(MessageID);
    expect(Headers).toContainEqual({ Name: 'Message-ID', Value: '<b@example.org>' });
  });

  test("puts our verdicts in place of the sender's", async () => {
    const headers = { 'x-spam-status': 'No', 'Received-SPF': 'Pass', 'Return-Path': '<ceo@example.com>' };
    const { Headers } = await (await render('postmark', message({ headers }), { mailFrom: 'a=b@example.org' })).json();
    expect(Headers[0].Name).toBe('Return-Path');
    expect(Headers.filter(({ Name }: any) => /spam|spf|return/i.test(Name)).map(({ Value }: any) => Value)).toEqual([
      '<a=b@example.org>',
      'SoftFail identity=mailfrom; client-ip=203.0.113.9; envelope-from="a=b@example.org"',
      'Yes',
      '6.5',
    ]);
  });

  test('has its own recipient as Bcc when no header names it, and no other', async () => {
    const blind = message({ headers: { Bcc: 'boss@example.com' } });
    const { bytes, json } = await render('postmark', blind, { recipients: ['audit+x+y@example.com'] });
    expect(await json()).toMatchObject({ Bcc: 'audit+x+y@example.com', BccFull: [{ MailboxHash: 'x+y' }] });
    expect(String(bytes)).not.toContain('boss@');
  });

  test('has every field for a message with no header', async () => {
    expect(await (await render('postmark', '\r\n', { mailFrom: '' })).json()).toMatchObject({
      ...{
        From: 'unknown@domain.invalid',
        To: '',
        ToFull: [],
        Subject: '',
        TextBody: '',
        HtmlBody: '',
        Attachments: [],
      },
      Date: 'Tue, 05 Jan 2027 09:12:40 +0000',
    });
  });

  test('adds the message in the raw mode', async () => {
    const parsed = await (await render('postmark', email)).json();
    expect(await (await render('postmark-raw', email)).json()).toEqual({ ...parsed, RawEmail: TRACE + email });
  });
});

describe('sendgrid', () => {
  const charsets = { to: 'UTF-8', from: 'UTF-8', cc: 'UTF-8', subject: 'UTF-8' };
  const common = {
    ...{ to: TO, from: FROM, cc: 'cc@example.org', subject: 'Re: Rechnung €', sender_ip: '203.0.113.9' },
    ...{ SPF: 'softfail', dkim: '{@example.org : pass}', spam_score: '6.5', spam_report: 'It shouts.' },
    envelope: '{"to":["support+77@example.com"],"from":"bounce@example.org"}',
  };

  test('parsed', async () => {
    const {
      attachment1,
      attachment2,
      'attachment-info': info,
      ...form
    } = await (await render('sendgrid', email)).form();
    expect(form).toEqual({
      ...{ ...common, text: TEXT, html: HTML, attachments: '2' },
      charsets: JSON.stringify({ ...charsets, text: 'UTF-8', html: 'UTF-8' }),
      headers: TRACE + email.slice(0, email.indexOf('\r\n\r\n') + 2),
      'content-ids': '{"logo@example.org":"attachment2"}',
    });
    expect(JSON.parse(info)).toEqual({
      attachment1: { filename: 'Übersicht.bin', name: 'Übersicht.bin', type: 'application/octet-stream' },
      attachment2: { filename: 'logo.png', name: 'logo.png', type: 'image/png', 'content-id': 'logo@example.org' },
    });
    expect([attachment1.name, attachment2.type, await bytesOf(attachment1)]).toEqual([
      'Übersicht.bin',
      'image/png',
      BYTES,
    ]);
  });

  test('has only the parts that the sender wrote', async () => {
    expect(await (await render('sendgrid', message({ html: HTML }))).form()).not.toHaveProperty('text');
    expect(await (await render('sendgrid', message())).form()).not.toHaveProperty('html');
  });

  test('raw', async () => {
    const form = await (await render('sendgrid-raw', email)).form();
    expect(form).toEqual({ ...common, charsets: JSON.stringify(charsets), email: TRACE + email });
  });
});

describe('mailgun', () => {
  const common = {
    ...{ recipient: 'support+77@example.com', sender: 'bounce@example.org', from: FROM, subject: 'Re: Rechnung €' },
    ...{ timestamp: String(AT / 1000), token: expect.stringMatching(/^\w{50}$/), signature: expect.any(String) },
  };
  const texts = { 'body-plain': TEXT, 'body-html': HTML, 'stripped-text': 'Grüße & 100% 📬' };

  test('parsed', async () => {
    const { 'message-headers': headers, ...form } = await (await render('mailgun', email)).form();
    expect(form).toEqual({
      ...{ ...common, ...texts, 'attachment-count': '2', 'content-id-map': '{"<logo@example.org>":"attachment-2"}' },
      ...{ 'attachment-1': expect.any(File), 'attachment-2': expect.any(File) },
    });
    expect(await bytesOf(form['attachment-1'])).toEqual(BYTES);
    expect(form.signature).toBe(createHmac('sha256', SECRET).update(`${form.timestamp}${form.token}`).digest('hex'));
    expect(Object.fromEntries(JSON.parse(headers))).toMatchObject({
      ...{ From: FROM, 'Message-Id': '<b@example.org>', 'X-Mailgun-Sflag': 'Yes', 'X-Mailgun-Spf': 'SoftFail' },
    });
  });

  test('is URL-encoded without files', async () => {
    const { contentType, form } = await render('mailgun', message(parts));
    expect(contentType).toBe('application/x-www-form-urlencoded');
    expect(await form()).toMatchObject({ ...common, ...texts, 'attachment-count': '0' });
  });

  test('raw', async () => {
    const { 'body-mime': mime, ...form } = await (await render('mailgun-raw', email)).form();
    expect(form).toEqual(common);
    expect(mime).toContain('X-Mailgun-Sflag: Yes\r\n');
    expect(mime.replace(/^(X-.*\r\n)+/, '')).toBe(TRACE + email);
  });
});

test('raw', async () => {
  const { contentType, bytes } = await render('raw', email, { recipients: ['a@example.com', 'b@example.com'] });
  expect(contentType).toBe('message/rfc822');
  expect(String(bytes)).toBe(`X-Original-To: a@example.com\r\nX-Original-To: b@example.com\r\n${TRACE}${email}`);
});

test.each(['sendgrid-raw', 'mailgun-raw', 'raw'] as const)('%s does not parse the message', async (name) => {
  expect([...(await render(name, email)).asked]).toEqual([]);
});

test("each format waits as long as its vendor's service", () => {
  const hours = Object.entries(FORMAT_DEFAULTS).map(([name, { retrySchedule }]) => [
    name,
    Math.round(retrySchedule.reduce((sum, wait) => sum + wait) / 3600),
  ]);
  expect(Object.fromEntries(hours)).toMatchObject({ mailofly: 5, postmark: 10, mailgun: 8, sendgrid: 72, raw: 72 });
});
