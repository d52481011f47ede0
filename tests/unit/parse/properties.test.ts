import { readdirSync, readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import MailComposer from 'nodemailer-10/lib/mail-composer';
import { expect, test } from 'vitest';
import { createDecoder } from '@/lib/mail/parse/encodings/transfer-encoding';
import { parseHeadersOnly } from '@/lib/mail/parse/parse-email';
import { bytes, entity, isStorable, multipart, parseAndDownload, plain, streamed, stringsIn, TRACE } from './support';
import { cms, compressRtf, fileStart, properties, property, TNEF, tnef, unicode, uuencode } from './wrapper-builders';

const seed = 20270102;
const chunkSize = fc.integer({ min: 1, max: 400 });
const content = fc.uint8Array({ minLength: 1, maxLength: 600, size: 'max' }).map((array) => Buffer.from(array));
const joined = (pieces: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((all) => all.join(''));
const phrase = joined([...'aZ9 é報🎉Ж,;"=?_%()<@'], 60).map((text) => `a${text.replace(/ +/g, ' ')}z`);
const prose = joined([...'aZ é報🎉=.\t\n', '\n--', '\n\n', 'From ', '=3D', 'w'.repeat(90)], 80).map(
  (text) => `a${text}z\n`,
);

test('what another library composes comes back with the same text and bytes', async () => {
  const message = fc.record({
    subject: phrase,
    name: phrase,
    text: prose,
    html: prose,
    textEncoding: fc.constantFrom('base64' as const, 'quoted-printable' as const),
    attachments: fc.array(fc.record({ filename: phrase, content }), { maxLength: 3 }),
  });
  const roundTrip = fc.asyncProperty(message, chunkSize, async ({ name, ...sent }, size) => {
    const from = { name, address: 'a@example.org' };
    const raw = await new MailComposer({ ...sent, from, baseBoundary: 'fixed', newline: 'windows' }).compile().build();
    expect(await parseAndDownload(streamed(bytes(TRACE, raw), size))).toMatchObject({
      from,
      subject: sent.subject,
      text: sent.text,
      html: sent.html,
      names: sent.attachments.map(({ filename }) => filename),
      contents: sent.attachments.map((attachment) => attachment.content),
      problems: [],
    });
  });
  await fc.assert(roundTrip, { seed, numRuns: 200 });
});

const binary = (type: string, data: Buffer) => entity([`Content-Type: ${type}`], data);

function wrapped(data: Buffer, pieceSize: number): Buffer {
  const winmail = tnef(
    [TNEF.messageProperties, properties(property(0x10090102, compressRtf('{\\rtf1\\ansi Hello \\u8364?}')))],
    fileStart,
    [TNEF.fileData, data],
    [TNEF.fileProperties, properties(property(0x3707001f, unicode('a.bin')))],
  );
  const inner = multipart('mixed', [plain(uuencode('b.bin', data)), binary('application/ms-tnef', winmail)]);
  return binary('application/pkcs7-mime', cms(inner, { pieceSize }));
}

test('files come back the same through every wrapper', async () => {
  const roundTrip = fc.asyncProperty(content, chunkSize, fc.nat(200), async (data, size, pieceSize) => {
    const { contents } = await parseAndDownload(streamed(wrapped(data, pieceSize), size));
    expect([contents[1], contents[3]]).toEqual([data, data]);
  });
  await fc.assert(roundTrip, { seed, numRuns: 100 });
});

test.each(['base64', 'quoted-printable', 'uuencode'])(
  'broken %s decodes the same wherever it is cut',
  async (encoding) => {
    const broken = joined([...'AQz/+=3D -_!é\t\r\n', '\r\n', '==', 'begin 644 a\n', '#86)C\n', 'end\n'], 40);
    const decode = (input: Buffer, size: number) => {
      const decoder = createDecoder(encoding);
      const output: Buffer[] = [];
      for (let at = 0; at < input.length; at += size) output.push(decoder.write(input.subarray(at, at + size)));
      return Buffer.concat([...output, decoder.end()]).toString('hex');
    };
    const sameResult = fc.property(broken, fc.integer({ min: 1, max: 9 }), (text, size) => {
      expect(decode(bytes(text), size)).toBe(decode(bytes(text), Infinity));
    });
    await fc.assert(sameResult, { seed, numRuns: 3000 });
  },
);

test('mutated messages give storable strings and exact sizes, the same whole and streamed', async () => {
  const folder = new URL('../../fixtures/cases/', import.meta.url);
  const cases = readdirSync(folder).filter((name) => name.endsWith('.eml'));
  const original = fc.oneof(
    fc.constantFrom(...cases.sort().map((name) => readFileSync(new URL(name, folder)))),
    fc.constantFrom(wrapped(bytes('file'), 0), wrapped(bytes('file'), 500)),
  );
  const fragments = [
    ...'\0\r\n";=<(\x1b',
    '',
    '\r\n\r\n',
    '\r\n--',
    '=?utf-16le?b?Pdg=?=',
    '=00',
    '&#0;&#xd800;',
    "*=''%00",
  ];
  const insertion = fc.oneof(
    fc.constantFrom(...fragments),
    fc.uint8Array({ maxLength: 4 }).map((array) => Buffer.from(array)),
  );
  const edit = fc.record({ at: fc.noBias(fc.nat(9999)), removed: fc.option(fc.nat(30), { freq: 2 }), insertion });

  const holds = fc.asyncProperty(
    original,
    fc.array(edit, { minLength: 1, maxLength: 6 }),
    chunkSize,
    async (raw, edits, size) => {
      for (const { at, removed, insertion } of edits) {
        const start = at % (raw.length + 1);
        raw = bytes(raw.subarray(0, start), insertion, raw.subarray(start + (removed ?? insertion.length)));
      }
      const email = await parseAndDownload(raw);
      expect(stringsIn([email, await parseHeadersOnly(raw)]).every(isStorable)).toBe(true);
      for (const { contentType } of email.attachments)
        expect(contentType).toMatch(/^[a-z0-9!#$&^_.+-]+\/[a-z0-9!#$&^_.+-]+$/);
      expect(await parseAndDownload(streamed(raw, size))).toEqual(email);
    },
  );
  await fc.assert(holds, { seed, numRuns: 1500 });
});
