import { isUtf8 } from 'node:buffer';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatName } from '@/lib/contracts/webhook-fields';
import { parseEmail } from '@/lib/mail/parse/parse-email';
import { readAttachment } from '@/lib/mail/parse/read-attachment';
import { collect } from '@/lib/webhook/formats/shared/body';
import { newBoundary } from '@/lib/webhook/formats/shared/form';
import { areUtf8, readWhole } from '@/lib/webhook/formats/shared/message';
import { LATIN_1 } from '@/tests/support/latin-1-message';
import { message } from '@/tests/support/message';
import { fileStart, TNEF, tnef } from '@/tests/unit/parse/wrapper-builders';
import { bytesOf, inChunks, render } from './support';

const encodedWord = (text: string) => `=?utf-8?B?${Buffer.from(text).toString('base64')}?=`;
const withFileNamed = (name: string) =>
  message({ attachments: [{ fileName: 'NAME', content: 'bytes' }] }).replace('NAME', `"${encodedWord(name)}"`);

describe('a large message', () => {
  const attachments = [0, 1, 2, 1000].map((size) => ({ fileName: `${size}.bin`, content: Buffer.alloc(size, 0xfe) }));
  const messages = [message({ text: 'é€📬 '.repeat(40), html: '<p>📬</p>', attachments }), LATIN_1.bytes];

  test.each(formatName.options.slice(1))('streams in %s, to the same bytes however it is cut', async (name) => {
    for (const email of messages) {
      const whole = await render(name, email);
      for (const chunkBytes of [1, 7, 500]) {
        const { body, bytes, read } = await render(name, email, { chunkBytes });
        expect(body).toBeTypeOf('function');
        expect(bytes.toString('latin1')).toBe(whole.bytes.toString('latin1'));
        expect((await read()).equals(bytes)).toBe(true);
      }
    }
  });

  test('is read only a few times, however many files its winmail.dat holds', async () => {
    const files = Array.from({ length: 200 }, (_, index) => Buffer.alloc(100, index));
    const content = tnef(...files.flatMap((file): [number, Buffer][] => [fileStart, [TNEF.fileData, file]]));
    const email = message({ attachments: [{ fileName: 'winmail.dat', contentType: 'application/ms-tnef', content }] });
    const { json, bytesRead } = await render('postmark', email, { chunkBytes: 500 });
    expect((await json()).Attachments.map(({ Content }: any) => Buffer.from(Content, 'base64'))).toEqual([
      content,
      ...files,
    ]);
    expect(bytesRead).toBeLessThan(email.length * 5);
  });

  test('keeps every character of a long text', async () => {
    const text = `a${'📬'.repeat(200_000)}`;
    const email = message({ text, html: '<p>Hi</p>' });
    expect((await (await render('mailgun', email)).form())['body-plain'] === text).toBe(true);
    expect((await (await render('sendgrid', email)).form()).text === text).toBe(true);
    expect((await (await render('postmark', email)).json()).TextBody === text).toBe(true);
  });

  test('is judged UTF-8 or not however it is cut', () => {
    const piece = fc.oneof(
      { weight: 9, arbitrary: fc.string({ unit: 'binary', maxLength: 3 }).map((text) => Buffer.from(text)) },
      fc.uint8Array({ min: 0x80, maxLength: 2 }),
    );
    return fc.assert(
      fc.asyncProperty(fc.array(piece), fc.integer({ min: 1, max: 9 }), async (pieces, size) => {
        const bytes = Buffer.concat(pieces);
        expect(await areUtf8(readWhole(inChunks(bytes, size)))).toBe(isUtf8(bytes));
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

describe('a message that is not UTF-8', () => {
  test.each(['sendgrid-raw', 'mailgun-raw', 'raw'] as const)('keeps its bytes in %s', async (name) => {
    const { bytes, stored } = await render(name, LATIN_1.bytes);
    expect(bytes.includes(stored)).toBe(true);
  });

  test('keeps its words and files in postmark-raw', async () => {
    const recoded = Buffer.from((await (await render('postmark-raw', LATIN_1.bytes)).json()).RawEmail);
    const { subject, text, attachments } = await parseEmail(recoded);
    expect({ subject, text }).toEqual({ subject: LATIN_1.subject, text: LATIN_1.text });
    expect(await collect(readAttachment(recoded, attachments[0]!.position))).toEqual(LATIN_1.file);
  });

  test.each(['Subject: x\r\n\r\n', 'Subject: x\r\n', 'Content-Transfer-Encoding:\r\n 8bit\r\n\r\n'])(
    'keeps its text in postmark-raw after the header %j',
    async (header) => {
      const email = Buffer.from(`Content-Type: text/plain; charset=iso-8859-1\r\n${header}Grüße aus Köln`, 'latin1');
      const { RawEmail } = await (await render('postmark-raw', email)).json();
      expect((await parseEmail(Buffer.from(RawEmail))).text).toBe('Grüße aus Köln');
    },
  );

  test('has a readable header in sendgrid', async () => {
    expect((await (await render('sendgrid', LATIN_1.bytes)).form()).headers).toContain(
      `Subject: ${LATIN_1.subject}\r\n`,
    );
  });
});

describe('what a sender writes', () => {
  const namesIn = async (...given: Parameters<typeof render>) =>
    (await (await render(...given)).entries()).map(([name]) => name);

  test.each(['sendgrid', 'sendgrid-raw', 'mailgun', 'mailgun-raw'] as const)('adds no field to %s', async (name) => {
    const expected = await namesIn(name, withFileNamed('plain.txt'));
    const piece = fc.constantFrom('"', '\r\n', '\\', '; name="token"', '&token=1', '--', 'Content-Type: x', 'é', '/');
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { minLength: 1 }), async (pieces) => {
        const word = encodedWord(pieces.join(''));
        const email = `Subject: ${word}\r\nFrom: ${word} <a@b.c>\r\nrecipient: x\r\n${withFileNamed(pieces.join(''))}`;
        expect(await namesIn(name, email)).toEqual(expected);
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  test('adds no field to a URL-encoded form', async () => {
    const email = message({ subject: '&token=1', text: '&recipient=x', headers: { signature: 'x', 'body-mime': 'x' } });
    expect(await namesIn('mailgun', email)).toEqual(await namesIn('mailgun', message()));
  });

  test.each([
    ['Q1; final: 100%.pdf', 'Q1; final: 100%.pdf'],
    ['a"; name="token', 'a%22%3B name=%22token'],
    ['Content-Type: text', 'Content-Type%3A text'],
    ['../dir\\', '.._dir_'],
    ['..', '_'],
    ['', 'attachment-1.bin'],
    [`${'請'.repeat(400)}.pdf`, `${'請'.repeat(196)}.pdf`],
  ])('names a file safely: %#', async (given, sent) => {
    const { bytes, form } = await render('mailgun', withFileNamed(given));
    expect(String(bytes)).toContain(`; name="attachment-1"; filename="${sent}"\r\n`);
    expect(String(await bytesOf((await form())['attachment-1']))).toBe('bytes');
  });

  test.each(['mailofly', 'postmark', 'sendgrid'] as const)('gives %s no path for a name', async (format) => {
    const body = String((await render(format, withFileNamed('../../up\\a.txt'))).bytes);
    expect(body).toContain('".._.._up_a.txt"');
    expect(body).not.toContain('../');
  });

  test('cannot pass a name off as an address, repeat a single field or forge a verdict', async () => {
    const from = `${encodedWord('ceo@example.com, "x')} <evil@example.net>`;
    const email = `Subject: ${encodedWord('one\u2028line')}\r\nX-Mailgun-SFlag: No\r\n${message({ from })}`;
    const headers: string[][] = JSON.parse((await (await render('mailgun', email)).form())['message-headers']);
    expect(headers.filter(([name]) => /^(from|subject|x-mailgun-sflag)$/i.test(name!))).toEqual([
      ['X-Mailgun-Sflag', 'Yes'],
      ['Subject', 'one line'],
      ['From', '"ceo@example.com, \\"x" <evil@example.net>'],
    ]);
  });

  test('cannot hold the boundary, which is new each time', () => {
    expect(new Set(Array.from({ length: 100 }, newBoundary)).size).toBe(100);
  });
});
