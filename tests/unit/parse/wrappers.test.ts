import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { parseEmail } from '@/lib/mail/parse/parse-email';
import { bytes, entity, file, html, multipart, plain, read, streamed } from './support';
import {
  cms,
  compressRtf,
  fileStart,
  properties,
  property,
  sized,
  TNEF,
  tnef,
  uint32,
  unicode,
  uuencode,
} from './wrapper-builders';

const data = Buffer.from(Array.from({ length: 300 }, (_, index) => (index < 200 ? index * 7 : 0)));
const winmail = (content: Buffer) => file('application/ms-tnef; name=winmail.dat', content);
const smime = (content: Buffer) => file('application/x-pkcs7-mime; name=smime.p7m', content);
const oneFile = tnef(fileStart, [TNEF.fileTitle, bytes('a.pdf\0')], [TNEF.fileData, data]);
const withRtf = (rtf: Buffer) => winmail(tnef([TNEF.messageProperties, properties(property(0x10090102, rtf))]));

describe('winmail.dat', () => {
  test('gives long names, types and inline pictures, past named and multiple-valued properties', async () => {
    const named = bytes(uint32(0x8001101f), Buffer.alloc(16), uint32(1), sized(unicode('Keywords')));
    const content = tnef(
      [TNEF.codePage, bytes(uint32(1251), uint32(0))],
      [
        TNEF.messageProperties,
        properties(
          property(0x10130102, iconv.encode('Да<img src="cid:p1">', 'koi8-r')),
          bytes(uint32(0x3fde0003), uint32(20866)),
        ),
      ],
      fileStart,
      [TNEF.fileTitle, bytes('QUARTE~1.PDF\0')],
      [TNEF.fileData, data],
      [
        TNEF.fileProperties,
        properties(
          bytes(named, uint32(2), sized(unicode('a')), sized(unicode('bc'))),
          bytes(uint32(0x30070040), Buffer.alloc(8)),
          property(0x3707001f, unicode('Quarterly 報告.pdf')),
        ),
      ],
      fileStart,
      [TNEF.fileTitle, iconv.encode('фото\0', 'cp1251')],
      [
        TNEF.fileProperties,
        properties(
          property(0x37010102, bytes('png')),
          property(0x370e001e, bytes('image/png\0')),
          property(0x3712001e, bytes('p1\0')),
        ),
      ],
    );
    const email = await read(multipart('mixed', [plain('Да'), winmail(bytes(content, '\r\n'))]));
    expect(email).toMatchObject({ text: 'Да', html: 'Да<img src="cid:p1">', problems: [] });
    expect(email.attachments.slice(1)).toMatchObject([
      { fileName: 'Quarterly 報告.pdf', contentType: 'application/pdf', isInline: false },
      { fileName: 'фото', contentType: 'image/png', isInline: true, contentId: 'p1' },
    ]);
    expect(email.contents.slice(1)).toEqual([data, bytes('png')]);
  });

  test('gives the files of an attached Outlook item', async () => {
    const item = bytes(Buffer.from('0703020000000000c000000000000046', 'hex'), oneFile);
    const outer = tnef(fileStart, [
      TNEF.fileProperties,
      properties(property(0x3701000d, item), property(0x3001001f, unicode('FW: Order'))),
    ]);
    const email = await read(file('application/octet-stream; name=WINMAIL.DAT', outer));
    expect(email).toMatchObject({ names: ['WINMAIL.DAT', 'FW: Order', 'a.pdf'], contents: [outer, oneFile, data] });
  });

  test('gives a plain body', async () => {
    expect((await read(winmail(tnef([TNEF.body, bytes('Hello\r\n\0')])))).text).toBe('Hello\n');
  });

  test('gives the HTML inside compressed RTF', async () => {
    const rtf = String.raw`{\rtf1\ansi\ansicpg1252\fromhtml1{\fonttbl{\f0 Arial;}}{\*\htmltag64 <p>}\htmlrtf{\htmlrtf0 Gr\'fc\'dfe\htmlrtf}\htmlrtf0{\*\htmltag72 </p>}}`;
    expect(await read(withRtf(compressRtf(rtf)))).toMatchObject({ text: 'Grüße', html: '<p>Grüße</p>' });
  });

  test('gives the words of true RTF', async () => {
    const rtf = String.raw`{\rtf1\ansi\ansicpg1251\deff0{\fonttbl{\f0\fcharset204 Arial;}}{\colortbl;\red0;}{\stylesheet{Normal;}}{\info{\author Ann}}{\*\generator Word;}\pard{\b \'c4\'e0}\par 5 \u8364?{\pict\pngblip 89504e}}`;
    expect(await read(withRtf(compressRtf(rtf)))).toMatchObject({ text: 'Да\n5 €', hasHtml: false });
  });

  test('says so when its RTF is damaged', async () => {
    const email = await read(withRtf(bytes(uint32(0x7fffffff), compressRtf('{\\rtf1 x}').subarray(4))));
    expect(email.problems).toEqual([expect.stringContaining('rich text')]);
  });

  test('gives the files before the damage when it is cut short', async () => {
    const email = await read(winmail(bytes(oneFile, oneFile.subarray(6, -50))));
    expect(email).toMatchObject({ names: ['winmail.dat', 'a.pdf'], problems: [expect.stringContaining('damaged')] });
  });

  test('does not pass off a failing store as damage', async () => {
    const raw = winmail(oneFile);
    const failing = {
      size: raw.length,
      async *read(start: number, end: number) {
        if (start > 0) throw new Error('store is down');
        yield* streamed(raw, 100).read(start, end);
      },
    };
    await expect(parseEmail(failing)).rejects.toThrow('store is down');
  });
});

describe('opaque S/MIME', () => {
  const inner = multipart('mixed', [
    multipart('alternative', [plain('Signed'), html('<b>Signed</b>')]),
    winmail(oneFile),
  ]);

  test.each([0, 1, 100])('is opened, with wrappers inside it (pieces of %i bytes)', async (pieceSize) => {
    const email = await read(smime(cms(inner, { pieceSize })));
    expect(email).toMatchObject({
      text: 'Signed',
      html: '<b>Signed</b>',
      names: ['smime.p7m', 'winmail.dat', 'a.pdf'],
    });
    expect(email.contents[2]).toEqual(data);
  });

  test('is opened when signed twice and given a footer', async () => {
    const twice = smime(cms(smime(cms(plain('Signed')))));
    expect((await read(multipart('mixed', [twice, plain('Footer')]))).text).toBe('Signed\nFooter');
  });

  test('stays shut when encrypted, and says so', async () => {
    const email = await read(smime(cms(data, { isEncrypted: true, pieceSize: 100 })));
    expect(email).toMatchObject({ text: '', names: ['smime.p7m'], problems: [expect.stringContaining('encrypted')] });
  });

  test('is not mistaken in a signed document', async () => {
    const email = await read(file('application/pkcs7-mime; name=invoice.xml.p7m', cms(bytes('<invoice/>'))));
    expect(email).toMatchObject({ text: '', names: ['invoice.xml.p7m'], problems: [] });
  });
});

describe('uuencode', () => {
  test('files are taken out from among the words, also when trailing spaces were stripped', async () => {
    const stripped = uuencode('b c.zip', data, ' ').replace(/ +\r/g, '\r');
    const email = await read(entity([], `One\r\n${uuencode('a.pdf', data)}Two\r\n${stripped}Three`));
    expect(email).toMatchObject({ text: 'One\nTwo\nThree', names: ['a.pdf', 'b c.zip'], contents: [data, data] });
  });

  test('is found in a body that was itself encoded, and may hold a winmail.dat', async () => {
    const email = await read(file('text/plain', uuencode('WINMAIL.DAT', oneFile)));
    expect(email.contents).toEqual([oneFile, data]);
  });

  test('is not seen in a sentence', async () => {
    const text = 'We\nbegin 2026 with news.\nMORE SOON\nend\nbegin 644 x';
    expect(await read(entity([], text))).toMatchObject({ text, names: [] });
  });
});
