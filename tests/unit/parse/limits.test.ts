import { expect, test } from 'vitest';
import * as limits from '@/lib/mail/parse/limits';
import { bytes, entity, file, multipart, parseAndDownload, plain, streamed } from './support';
import { cms, uuencode } from './wrapper-builders';

const { LIMIT_PROBLEMS } = limits;
const parse = (raw: Buffer) => parseAndDownload(streamed(raw, 65536));
const nest = (depth: number): Buffer => (depth ? multipart('mixed', [nest(depth - 1)]) : plain('Deep'));

test('nesting is read up to the limit, and kept as a file past it', async () => {
  expect(await parse(nest(limits.MAX_NESTING))).toMatchObject({ text: 'Deep', problems: [] });
  const email = await parse(multipart('mixed', [nest(limits.MAX_NESTING), plain('After')]));
  expect(email).toMatchObject({ text: 'After', problems: [LIMIT_PROBLEMS.nesting] });
  expect(email.contents[0]!.toString()).toContain('Deep');
});

test('parts are read up to the limit', async () => {
  const withParts = (count: number) => parse(multipart('mixed', Array(count - 1).fill(plain('x'))));
  const full = await withParts(limits.MAX_PARTS);
  expect(full.problems).toEqual([]);
  expect(await withParts(limits.MAX_PARTS + 1)).toMatchObject({ text: full.text, problems: [LIMIT_PROBLEMS.parts] });
});

test.each([
  ['one field', `X-Long: ${'x'.repeat(2 * limits.MAX_HEADER_BYTES)}`],
  ['many fields', `${'Some-Field: 0123456789\r\n'.repeat(limits.MAX_HEADER_BYTES / 16)}Last: 1`],
  ['many long names', `${`${'N'.repeat(900)}: 1\r\n`.repeat(2000)}Last: 1`],
])('a header too large by %s keeps its start and the body', async (_shape, filler) => {
  const raw = entity(['Subject: Kept', filler], 'Body');
  const expected = { subject: 'Kept', text: 'Body', problems: [LIMIT_PROBLEMS.header] };
  expect(await parse(raw)).toMatchObject(expected);
  expect(await parseAndDownload(raw)).toMatchObject(expected);
});

test('the headers of all parts are limited together', async () => {
  const part = entity([`X-Long: ${'x'.repeat(limits.MAX_HEADER_BYTES - 100)}`], 'x');
  const email = await parse(multipart('mixed', Array(10).fill(part)));
  expect(email.problems).toEqual([LIMIT_PROBLEMS.totalHeaders]);
  expect(email.text.split('\n')).toHaveLength(8);
});

test('text past the limit is cut, and kept whole as a file', async () => {
  const text = Buffer.alloc(limits.MAX_BODY_BYTES + 10, 'log line\n');
  const email = await parse(multipart('mixed', [plain(text), file('a/b', 'after')]));
  expect(email.problems).toEqual([LIMIT_PROBLEMS.body]);
  expect(email.text.length).toBe(limits.MAX_BODY_BYTES);
  expect(email.contents[0]!.equals(text)).toBe(true);
  expect(email.contents[1]).toEqual(bytes('after'));
});

test('a uuencoded file does not count as text', async () => {
  const [begin, line, ...end] = uuencode('big.bin', Buffer.alloc(45, 'abc')).split(/(?<=\n)/);
  const lines = Math.ceil(limits.MAX_BODY_BYTES / 60);
  const email = await parse(entity([], `Before\r\n${begin}${line!.repeat(lines)}${end.join('')}After`));
  expect([email.text, email.problems]).toEqual(['Before\nAfter', []]);
  expect(email.contents[0]!.equals(Buffer.alloc(45 * lines, 'abc'))).toBe(true);
});

test('wrappers are opened up to the limit', async () => {
  const wrap = (depth: number): Buffer =>
    depth ? entity(['Content-Type: application/pkcs7-mime'], cms(wrap(depth - 1))) : plain('Core');
  expect(await parse(wrap(limits.MAX_WRAPPERS))).toMatchObject({ text: 'Core', problems: [] });
  expect(await parse(wrap(limits.MAX_WRAPPERS + 1))).toMatchObject({ text: '', problems: [LIMIT_PROBLEMS.wrappers] });
});
