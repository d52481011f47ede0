import { expect, test } from 'vitest';
import { classifyKind } from '@/lib/mail/classify-kind';
import { parseEmail } from '@/lib/mail/parse/parse-email';

const ADA = 'ada@example.org';
const GROUP = 'X-Google-Group-Id: 1\nList-ID: <support.example.com>\nPrecedence: list\nList-Unsubscribe: <mailto:u@x>';

async function kindOf(headers: string, mailFrom: string | undefined) {
  const from = /^From:/m.test(headers) ? '' : `From: ${ADA}\n`;
  return classifyKind(await parseEmail(Buffer.from(`${from}${headers}\n\nHello`)), mailFrom);
}

const cases: Record<string, [headers: string, mailFrom?: string][]> = {
  person: [
    ['Subject: Wrong invoice'],
    ['Subject: Out of office does not work'],
    ['Subject: Out of office: how do I set it?'],
    ['Subject: RE: Automatic reply: Wrong invoice'],
    ['Subject: Undeliverable: my parcel'],
    ['Subject: Re: Undeliverable: hello\nFrom: postmaster@example.org'],
    ['Auto-Submitted: No (typed)'],
    ['X-Auto-Response-Suppress: All'],
    ['From: Bruno Reply <bruno.reply@example.org>'],
    [`From: no-reply@forms.example\nReply-To: Ada <${ADA}>`],
    [GROUP, 'support+bnc1@example.com'],
    [
      `Auto-Submitted: auto-generated\nResent-From: <help@example.com>\nX-MS-Exchange-Generated-Message-Source: Mailbox Rules Agent`,
    ],
  ],
  auto_reply: [
    ['AUTO-SUBMITTED: Auto-Replied; owner-email="a@example.org"'],
    ['Auto-Submitted: auto-replied\nPrecedence: bulk\nX-Autoreply: yes', ''],
    ['Auto-Submitted: auto-replied\nSubject: Re: Undelivered parcel', ''],
    ['Auto-Submitted: auto-generated\nSubject: Automatic reply: Undeliverable parcel', ''],
    ['Auto-Submitted: auto-generated\nX-MS-Exchange-Inbox-Rules-Loop: ada@example.org'],
    ['X-Autorespond: Wrong invoice'],
    ['Precedence: auto_reply'],
    ['Precedence: bulk\nSubject: I am out of the office'],
    ['Subject: Re: Wrong invoice\nIn-Reply-To: <a@example.com>', ''],
    ['Subject: Automatische Antwort: Rechnung'],
    ['Subject: Réponse automatique\u00a0: facture'],
    ['Subject: =?utf-8?B?6Ieq5YuV5b+c562UOg==?= invoice'],
    ['Subject: 自动回复：发票'],
    [`${GROUP}\nAuto-Submitted: auto-replied`],
  ],
  bounce: [
    ['Content-Type: multipart/report; boundary=b;\n report-type="delivery-status"\nAuto-Submitted: auto-replied', ''],
    [`X-Failed-Recipients: ${ADA}\nAuto-Submitted: auto-replied`, ''],
    ['From: MAILER-DAEMON@mx.example.org\nSubject: failure notice', ''],
    ['From: Mail Delivery System <Mailer-Daemon@example.org>', 'forwarder@example.org'],
    ['From: postmaster@example.org\nSubject: Unzustellbar: Rechnung', 'postmaster@example.org'],
    ['From: system@example.org\nSubject: Returned mail: see transcript', ''],
  ],
  list: [
    ['List-Id: Users <users.example.org>'],
    ['List-Unsubscribe: <https://example.org/u>\nPrecedence: bulk'],
    ['X-Google-Group-Id: 1\nList-ID: <lamps.googlegroups.com>'],
  ],
  automated: [
    ['Auto-Submitted: auto-generated'],
    ['Precedence: bulk'],
    ['Subject: Disk full', ''],
    ['From: Shop <do-not-reply@example.org>'],
    ['From: noreply@example.org\nReply-To: noreply@example.org'],
    ['Content-Type: multipart/report; report-type=disposition-notification; boundary=b', ''],
    [`${GROUP}\nFrom: support@example.com\nX-Original-Sender: noreply@example.org`],
    [`${GROUP}\nFrom: support@example.com\nX-Original-Sender: noreply@example.org\nReply-To: support@example.com`],
  ],
};

test.each(Object.entries(cases).flatMap(([kind, samples]) => samples.map((sample) => ({ kind, sample }))))(
  '$kind: $sample',
  async ({ kind, sample: [headers, mailFrom = ADA] }) => {
    expect(await kindOf(headers, mailFrom)).toBe(kind);
  },
);

test('a missing envelope is not the null sender', async () => {
  expect(await kindOf('Subject: Wrong invoice', undefined)).toBe('person');
});
