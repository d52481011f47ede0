import * as fc from 'fast-check';
import { type AddressObject, simpleParser } from 'mailparser';
import MailComposer from 'nodemailer-10/lib/mail-composer';
import { expect, test } from 'vitest';
import { bytes, entity, file, html, multipart, parseAndDownload, plain } from './support';
import { cms, fileStart, tnef, TNEF, uuencode } from './wrapper-builders';

/** What both parsers tell of a message, in one shape. */
async function byMailslot(raw: Buffer) {
  const email = await parseAndDownload(raw);
  const { from, to, cc, replyTo, subject, messageId, inReplyTo, references, date, text } = email;
  const files = email.attachments.map(({ fileName, contentType, contentId }, index) => ({
    ...{ fileName, contentType, contentId },
    content: email.contents[index]!.toString('latin1'),
  }));
  return { from, to, cc, replyTo, subject, messageId, inReplyTo, references, date, text, html: email.html, files };
}
type View = Awaited<ReturnType<typeof byMailslot>>;

async function byMailparser(raw: Buffer, keepCidLinks = false): Promise<View> {
  const email = await simpleParser(raw, { keepCidLinks });
  const mailboxes = (fields: AddressObject | AddressObject[] = []) =>
    [fields]
      .flat()
      .flatMap(({ value }) => value.map(({ address = '', name }) => (name ? { address, name } : { address })));
  return {
    from: mailboxes(email.from)[0],
    to: mailboxes(email.to),
    cc: mailboxes(email.cc),
    replyTo: mailboxes(email.replyTo),
    subject: email.subject,
    messageId: email.messageId,
    inReplyTo: email.inReplyTo,
    references: [email.references ?? []].flat(),
    date: email.date?.toISOString().replace('.000', ''),
    text: email.text ?? '',
    html: email.html || undefined,
    files: email.attachments.map(({ filename, contentType, cid, content }) => ({
      ...{ fileName: filename, contentType, contentId: cid },
      content: content.toString('latin1'),
    })),
  };
}

const stringOf = (units: string[], maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength, size: 'max' });
const joined = (item: fc.Arbitrary<string>, separator: string, maxLength: number) =>
  fc.array(item, { minLength: 1, maxLength }).map((items) => items.join(separator));
const sometimes = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined });

const atom = stringOf([...'abcXYZ019'], 10);
const word = fc.oneof(atom, stringOf([...'aZéßЖ中😀,.;:=_()"\'%&'], 12));
const phrase = joined(word, ' ', 8);
const body = joined(
  fc.oneof(phrase, joined(phrase, ' ', 8), fc.constantFrom('', '-- ', '.', '> a ', '=41', '--a')),
  '\n',
  8,
);
const address = fc.tuple(atom, atom).map(([local, domain]) => `${local}@${domain.toLowerCase()}x.example`);
const mailbox = fc.record({ address, name: fc.oneof(fc.constant(''), phrase) });
const mailboxes = fc.array(mailbox, { maxLength: 4 });
const id = address.map((text) => `<${text}>`);

const attachment = fc.record({
  filename: phrase.map((name) => `${name}.bin`),
  contentType: fc.constantFrom('application/pdf', 'image/png', 'text/csv'),
  content: fc.uint8Array({ maxLength: 400, size: 'max' }).map((content) => Buffer.from(content)),
  cid: sometimes(address),
});

const message = fc.record({
  ...{ from: mailbox, to: mailboxes, cc: mailboxes, replyTo: mailboxes },
  subject: sometimes(phrase),
  messageId: id,
  inReplyTo: sometimes(id),
  references: fc.array(id, { maxLength: 4 }),
  date: fc.date({ min: new Date('1990-01-01'), max: new Date('2090-01-01'), noInvalidDate: true }),
  text: body.map((text) => `Hello\n${text}`),
  html: sometimes(body.map((text) => `<p>${text}</p>`)),
  attachments: fc.array(attachment, { maxLength: 3 }),
  textEncoding: fc.constantFrom('quoted-printable' as const, 'base64' as const),
  baseBoundary: atom,
});

test('generated mail reads the same as with mailparser', async () => {
  const readsTheSame = fc.property(message, async (options) => {
    const raw = await new MailComposer({ ...options, newline: 'windows' }).compile().build();
    expect(await byMailslot(raw)).toEqual(await byMailparser(raw, true));
  });
  await fc.assert(readsTheSame, { seed: 1, numRuns: 300 });
});

const headed = (field: string | Buffer) => entity([field], 'Body');
const names = ({ files }: View) => files.map(({ fileName, contentType }) => fileName ?? contentType);

/** The known differences, which the generated mail stays clear of: a message, what to look at, ours, and theirs. */
const DIFFERENCES: [string, Buffer, (view: View) => unknown, unknown, unknown][] = [
  [
    'an unreadable date is left out, not made the present',
    headed('Date: soon'),
    ({ date }) => date,
    undefined,
    expect.any(String),
  ],
  [
    'a group is opened',
    headed('To: Team: a@example.org;'),
    ({ to }) => to,
    [{ address: 'a@example.org' }],
    [{ address: '', name: 'Team' }],
  ],
  [
    'A-labels stay',
    headed('From: a@xn--bcher-kva.example'),
    ({ from }) => from?.address,
    'a@xn--bcher-kva.example',
    'a@bücher.example',
  ],
  [
    'header bytes that are not UTF-8 are decoded',
    headed(Buffer.from('Subject: Grüße', 'latin1')),
    ({ subject }) => subject,
    'Grüße',
    'Gr\ufffd\ufffde',
  ],
  [
    'a body without a charset is decoded',
    entity([], Buffer.from('Viele Grüße aus München', 'latin1')),
    ({ text }) => text,
    'Viele Grüße aus München',
    'Viele Gr\ufffd\ufffde aus M\ufffdnchen',
  ],
  ['NUL is dropped', plain('a\0b'), ({ text }) => text, 'ab', 'a\0b'],
  [
    'text made from HTML keeps its case, and has links in angle brackets',
    html('<h1>Hi</h1><a href="https://a.example/">Go</a>'),
    ({ text }) => text,
    'Hi\n\nGo <https://a.example/>',
    'HI\n\nGo [https://a.example/]',
  ],
  [
    'cid: links stay',
    multipart('related', [html('<img src="cid:a">'), file('image/png', 'abc', 'Content-ID: <a>')]),
    (view) => view.html,
    '<img src="cid:a">',
    '<img src="data:image/png;base64,YWJj">',
  ],
  [
    'a named inline text is a file',
    multipart('mixed', [plain('Body'), file('text/plain', 'Log', 'Content-Disposition: inline; filename=a.txt')]),
    names,
    ['a.txt'],
    [],
  ],
  [
    'an inline forward is a file',
    multipart('mixed', [
      plain('Body'),
      entity(['Content-Type: message/rfc822', 'Content-Disposition: inline'], headed('Subject: Old')),
    ]),
    names,
    ['message/rfc822'],
    [],
  ],
  [
    'a stated type is not replaced by a guess from the name',
    file('application/octet-stream; name=a.pdf', 'abc'),
    ({ files }) => files[0]?.contentType,
    'application/octet-stream',
    'application/pdf',
  ],
  ['uuencoded files are unpacked', plain(uuencode('a.bin', bytes('abc'))), names, ['a.bin'], []],
  [
    'winmail.dat is unpacked',
    file('application/ms-tnef', tnef(fileStart, [TNEF.fileTitle, bytes('a.bin')], [TNEF.fileData, bytes('abc')])),
    names,
    ['application/ms-tnef', 'a.bin'],
    ['application/ms-tnef'],
  ],
  ['opaque S/MIME is opened', file('application/pkcs7-mime', cms(plain('Signed'))), ({ text }) => text, 'Signed', ''],
];

test.each(DIFFERENCES)('unlike in mailparser, %s', async (_name, raw, look, ours, theirs) => {
  expect([look(await byMailslot(raw)), look(await byMailparser(raw))]).toEqual([ours, theirs]);
});
