// The mail that an earlier release is given.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { inRoot } from '@/cli/setup/paths.js';
import { message } from '@/tests/support';
import { bytes, file, html, multipart, plain } from '@/tests/unit/parse/support';
import { cms, fileStart, TNEF, tnef, uuencode } from '@/tests/unit/parse/wrapper-builders';

/** Enough to send a message to the store. The bytes are the same in every run, and repeat nowhere. */
export const largeFile = (seed: string) => createHash('shake256', { outputLength: 300_000 }).update(seed).digest();

export const withLargeFile = (subject: string) =>
  message({ subject, attachments: [{ fileName: 'scan.pdf', content: largeFile(subject) }] });

const withHeader = (subject: string, entity: Buffer) =>
  bytes(`From: dana@example.org\r\nSubject: ${subject}\r\nMIME-Version: 1.0\r\n`, entity);

const winmail = (content: Buffer) =>
  file(
    'application/ms-tnef; name=winmail.dat',
    tnef(fileStart, [TNEF.fileTitle, bytes('ledger.pdf\0')], [TNEF.fileData, content]),
  );

const signed = (content: Buffer) => file('application/x-pkcs7-mime; name=smime.p7m', cms(content, { pieceSize: 1000 }));

const cases = inRoot('tests/fixtures/cases');

export const QUESTION_ID = '<question@example.org>';
export const replyTo = (messageId: string) =>
  message({
    subject: 'Re: Zeppelin tickets',
    text: 'Two, please.\n\nOn Monday, Dana wrote:\n> How many?',
    headers: { 'In-Reply-To': messageId },
  });

/** By name. Each goes to a webhook of every format. */
export const MAIL: Record<string, string | Buffer> = {
  ...Object.fromEntries(
    fs.globSync('*.eml', { cwd: cases }).map((name) => [name, fs.readFileSync(`${cases}/${name}`)]),
  ),
  question: message({ subject: 'Zeppelin tickets', text: 'How many? Grüße, 東京', messageId: QUESTION_ID }),
  reply: replyTo(QUESTION_ID),
  'reply to an unseen message': replyTo('<unseen@example.org>'),
  newsletter: message({
    html: '<h1>News</h1><ul><li>One<li><a href="https://example.org/two">Two</a></ul><table><tr><td>A<td>B</table><blockquote>Said</blockquote>',
  }),
  'stored file': withLargeFile('Scanned contract'),
  'stored winmail.dat': withHeader('Outlook', multipart('mixed', [plain('See the ledger.'), winmail(largeFile('a'))])),
  'stored uuencode': withHeader('Mainframe', plain(`The dump:\r\n\r\n${uuencode('dump.bin', largeFile('b'))}`)),
  'stored S/MIME': withHeader('Signed', signed(multipart('mixed', [html('<b>Signed</b>'), winmail(largeFile('c'))]))),
};

export const SEARCHES = [
  'zeppelin',
  'grüße',
  '東京',
  'ledger.pdf',
  'scanned contract',
  'dana@example.org',
  QUESTION_ID,
];

/** Storage format 1 keeps every one of these addresses in the email's digest. */
export const CROWD = Array.from({ length: 60_000 }, (_, index) => `${index.toString(36)}@x.test`);
export const toCrowd = () => message({ subject: 'To everyone', headers: { Cc: CROWD.join(',\r\n ') } });
