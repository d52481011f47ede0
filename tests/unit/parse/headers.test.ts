import { describe, expect, test } from 'vitest';
import { parseHeadersOnly } from '@/lib/mail/parse/parse-email';
import { bytes, entity, file, plain, read, streamed } from './support';

const withHeader = (...lines: string[]) => read(entity(lines, 'Hello'));

describe('the header block', () => {
  test('keeps every field in order, unfolded and decoded', async () => {
    const { headers } = await withHeader('X-TAG : one\r\n\ttwo', 'x-tag:=?utf-8?q?dr=C3=A9?=', 'Empty:');
    expect(headers.slice(2)).toEqual([
      { name: 'X-TAG', value: 'one two' },
      { name: 'x-tag', value: 'dré' },
      { name: 'Empty', value: '' },
    ]);
  });

  test.each(['From dana@example.org Tue Mar  3 09:15:00 2026', '>From - Tue Mar 3 09:15 2026', 'stray words'])(
    'reads on past %j, which never joins our Received line',
    async (line) => {
      const email = await withHeader(line, 'Subject: Kept');
      expect(email).toMatchObject({ subject: 'Kept', text: 'Hello' });
      expect(email.headers[1]!.value).toMatch(/\+0000$/);
    },
  );

  test('mends a fold that lacks its space, and skips a byte order mark', async () => {
    expect((await withHeader('\ufeffSubject: One', 'two', 'To: a@example.com')).subject).toBe('One two');
  });

  test('keeps the words of a message with no blank line, or no header', async () => {
    expect((await read('Subject: Disk\r\nIt is full.\r\nNote: act now\r\n')).text).toBe('It is full.\nNote: act now\n');
    expect((await read('Just words.\r\n\r\nMore.')).text).toBe('Just words.\n\nMore.');
  });

  test('can be read alone, without reading a large body', async () => {
    const raw = bytes('Subject: Large\r\n', file('application/pdf', Buffer.alloc(3_000_000)));
    const ends: number[] = [];
    const email = await parseHeadersOnly({
      size: raw.length,
      read: (start, end) => (ends.push(end), streamed(raw, 65536).read(start, end)),
    });
    expect(email).toMatchObject({ subject: 'Large', text: '', attachments: [] });
    expect(ends).toEqual([1024 * 1024]);
  });
});

test.each([
  ['=?UTF-8?Q?caf=C3?= =?utf-8?q?=A9_noir?=', 'café noir'],
  ['=?utf-8?b?w6k=?=\r\n =?utf-8?b?w6k=?=', 'éé'],
  ['=?utf-8?b?w6?= =?utf-8?b?k?=', 'é'],
  ['=?iso-8859-1?q?=E9?= =?koi8-r?q?=C4=C1?= and =?utf-8*de?q?=C3=BC?=', 'éда and ü'],
  ['=?utf-8?q?two words, really??=', 'two words, really?'],
  ['=?unknown-8bit?q?caf=C3=A9?= =?us-ascii?q?_=E9?=', 'café é'],
  ['=?utf-8?q?a=0D=0ABcc:_b=00?=', 'a Bcc: b'],
  ['=?utf-8?x?left?= =? alone', '=?utf-8?x?left?= =? alone'],
  ['voilà', 'voilà'],
])('subject %j', async (field, subject) => {
  expect((await withHeader(`Subject: ${field}`)).subject).toBe(subject);
});

test.each<[string, ...object[]]>([
  ['Ann@Example.com (Ann Lee)', { address: 'Ann@Example.com', name: 'Ann Lee' }],
  ['"Lee, Ann" <a@x.org>; b@x.org', { address: 'a@x.org', name: 'Lee, Ann' }, { address: 'b@x.org' }],
  ['One: a@x.org;, Two: b@x.org;', { address: 'a@x.org' }, { address: 'b@x.org' }],
  ['undisclosed-recipients:;'],
  ['=?utf-8?q?L=C3=A9e,_Ann_(HR)?= <a@x.org>', { address: 'a@x.org', name: 'Lée, Ann (HR)' }],
  ['=?utf-8?q?boss=40x.org=2C?= <a@x.org>', { address: 'a@x.org', name: 'boss@x.org,' }],
  [`=?utf-8?b?${btoa('Ann <a@x.org>')}?=`, { address: 'a@x.org', name: 'Ann' }],
  ['"" <a@x.org>', { address: 'a@x.org' }],
  ['José <josé@bücher.example>', { address: 'josé@bücher.example', name: 'José' }],
])('addresses %j', async (field, ...mailboxes) => {
  expect((await withHeader(`Cc: ${field}`)).cc).toEqual(mailboxes);
});

test.each([
  ['Tue, 03 Mar 2026 09:15:00 +0100 (CET)', '2026-03-03T08:15:00Z'],
  ['3 MAR 26 9:15 EST', '2026-03-03T14:15:00Z'],
  ['13 Mar 2026 09:15:00 -0330', '2026-03-13T12:45:00Z'],
  ['Tue,13 Mar 2026 09:15:00 GMT+02:00', '2026-03-13T07:15:00Z'],
  ['Fri, 21 Nov 1997 09(comment):   55  :  06 -0600', '1997-11-21T15:55:06Z'],
  ['Tuesday, March 3, 2026 1:05 PM', '2026-03-03T13:05:00Z'],
  ['Tue Mar  3 09:15:00 2026', '2026-03-03T09:15:00Z'],
  ['Tue Mar 3 09:15:00 CEST 2026', '2026-03-03T07:15:00Z'],
  ['Tue Mar 03 2026 09:15:00 GMT+0100 (Central European Time)', '2026-03-03T08:15:00Z'],
  ['2026-03-03T09:15:00.250+01:00', '2026-03-03T08:15:00Z'],
  ['03-Mar-2026 09:15:00 +0000', '2026-03-03T09:15:00Z'],
  ['31 Feb 2026 09:15:00 +0000', undefined],
  ['3 Foo 2026 09:15:00 +0000', undefined],
  ['3 Mar 2026 25:15:00 +0000', undefined],
  ['03/04/2026 09:15', undefined],
  ['sensor 1', undefined],
])('date %j', async (field, date) => {
  expect((await withHeader(`Date: ${field}`)).date).toBe(date);
});

test('message ids are found among comments, folds and missing brackets', async () => {
  const email = await read(
    'Message-ID: c@x.org\r\nIn-Reply-To: Ann wrote <b@x.org> (today)\r\nReferences: <a@\r\n x.org>,<b@x.org> <>\r\n',
    plain('Hello'),
  );
  expect(email).toMatchObject({
    messageId: '<c@x.org>',
    inReplyTo: '<b@x.org>',
    references: ['<a@x.org>', '<b@x.org>'],
  });
});
