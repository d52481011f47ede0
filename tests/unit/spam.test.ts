import { describe, expect, test } from 'vitest';
import type { Authentication } from '@/lib/contracts/verdicts';
import { parseEmail } from '@/lib/mail/parse/parse-email';
import { scoreSpam, type SpamInput } from '@/lib/mail/spam/score-spam';
import { spamEvidence } from '@/lib/mail/spam/spam-evidence';

const domain = 'example.org';
const none = { result: 'none' } as const;
const forged: Partial<Authentication> = {
  spf: { result: 'fail', domain },
  dmarc: { result: 'fail', domain, policy: 'reject' },
};

function score(authentication: Partial<Authentication>, rest: Partial<SpamInput> = {}) {
  return scoreSpam({
    evidence: { fromDomain: domain, signs: [] },
    authentication: { spf: none, dkim: none, dmarc: none, arc: none, ...authentication },
    client: { ip: '127.0.0.1', helo: 'mx.example.org' },
    mailFrom: 'ada@example.org',
    ...rest,
  });
}

function sealed(sealer: string, result: 'pass' | 'fail'): Authentication['arc'] {
  return { result: 'pass', domain: sealer, original: { spf: result, dmarc: result } };
}

test('no evidence and undecided checks score nothing', () => {
  const clean = { score: 0, isSpam: false, reasons: [], checkedBy: 'built-in' };
  expect(score({})).toEqual(clean);
  expect(score({ spf: { result: 'temperror' }, dmarc: { result: 'temperror' } })).toEqual(clean);
});

test('a forgery is spam, with the weightiest reason first', () => {
  expect(score(forged)).toMatchObject({
    score: 7.5,
    isSpam: true,
    reasons: [expect.stringContaining('asks receivers to reject'), expect.stringContaining('SPF fail')],
  });
});

test('failing SPF alone is not spam', () => {
  expect(score({ spf: forged.spf, dmarc: { result: 'fail', domain, policy: 'none' } }).isSpam).toBe(false);
});

test.each([
  ['quarantine', 0, 1.5],
  ['quarantine', 50, 3.2],
  ['quarantine', 99, 4.9],
  ['quarantine', undefined, 5],
  ['reject', 0, 5],
] as const)('failing p=%s with pct=%s scores %s', (policy, percent, points) => {
  expect(score({ dmarc: { result: 'fail', domain, policy, percent } }).score).toBe(points);
});

test('an imported email loses points only for what a trusted forwarder knew', () => {
  const dmarc = { result: 'none', domain, policy: 'reject' } as const;
  expect(score({ dmarc }, { client: undefined }).score).toBe(0);
  expect(score({ dmarc, arc: sealed('google.com', 'fail') }, { client: undefined }).isSpam).toBe(true);
});

test('a second sender in From counts against the email', () => {
  expect(score({ spf: { result: 'pass' }, dmarc: { result: 'permerror', domain, policy: 'reject' } }).score).toBe(3);
});

test('only a public address is expected to have a name', () => {
  const client = { ip: '8.8.8.8', helo: 'mx.example.org' };
  expect(score({}, { client }).score).toBe(1);
  expect(score({}, { client, hostname: 'mx.example.org' }).score).toBe(0);
});

describe('forwarded mail', () => {
  test.each(['google.com', 'microsoft.com'])('is judged as it reached %s', (sealer) => {
    expect(score({ ...forged, arc: sealed(sealer, 'pass') }).score).toBe(0);
    expect(score({ ...forged, arc: sealed(sealer, 'fail') }).isSpam).toBe(true);
  });

  test("gains nothing by a stranger's seal or a broken one", () => {
    expect(score({ ...forged, arc: sealed('google.com.example', 'pass') })).toEqual(score(forged));
    expect(score({ ...forged, arc: { result: 'fail', domain: 'google.com' } })).toEqual(score(forged));
  });

  test("is cleared by the author's signature, and by no other", () => {
    expect(score({ spf: forged.spf, dkim: { result: 'pass', domain } }).score).toBe(0);
    expect(score({ spf: forged.spf, dkim: { result: 'pass', domain: 'other.example' } }).score).toBe(2.5);
  });
});

const USUAL = 'Message-ID: <a@example.org>\nDate: Tue, 5 Jan 2027 09:12:31 +0000\nFrom: Ada <ada@example.org>';

test.each([
  [USUAL, []],
  ['Subject: Hello', ['noFrom', 'noMessageId', 'noDate']],
  [`From: "help@bank.example" <x@example.org>\n${USUAL}`, ['misleadingName']],
  [`From: "ada@example.org" <ada@mail.example.org>\n${USUAL}`, []],
  [`From: "ada@other.example via Support" <support@example.org>\n${USUAL}`, []],
  [`Subject: YOU HAVE WON A PRIZE\n${USUAL}`, ['shouting']],
  [`Subject: 請求書 ABCDEFGHIJKLMN\n${USUAL}`, []],
  [`X-Spam-Flag: YES\n${USUAL}`, ['flaggedBefore']],
  [`X-Spam-Status: No, score=1\n${USUAL}`, []],
  [`Content-Type: application/octet-stream; name="invoice.pdf.EXE"\n${USUAL}`, ['program']],
  [`${USUAL}\n\nXJS*C4JDBQADN1.NSBN3*2IDNEN*GTUBE-STANDARD-ANTI-UBE-TEST-EMAIL*C.34X`, ['testString']],
])('evidence in %j', async (headers, signs) => {
  expect(spamEvidence(await parseEmail(Buffer.from(`${headers}\n\nHello`))).signs).toEqual(signs);
});
