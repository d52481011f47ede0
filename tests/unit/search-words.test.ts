import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseEmail } from '@/lib/mail/parse/parse-email';
import { searchedBodies } from '@/lib/mail/search/bodies';
import { TermSet } from '@/lib/mail/search/term-set';
import { envelopeTerms, searchTerms } from '@/lib/mail/search/terms';
import { forEachFoldedChunk, termsOfWord, wordsOf } from '@/lib/mail/search/words';
import { message } from '@/tests/support/message';

test.each([
  ['Rech\u00adnung in\u200bvoice', 'rechnung invoice'],
  ['⚠️Urgent ✔️Done ❤️love ✌️', 'urgent done love'],
  ['1️⃣first #️⃣tag 👩‍👩‍👧family', '1 first tag family'],
  ['Cafe\u0301 CAFÉ—Straße™', 'cafe cafe strasse'],
  ['ΟΔΟΣ οδός İzmir', 'οδοσ οδοσ izmir'],
  ['order見積書no5 नमस्ते', 'order 見積書 no5 नमस्ते'],
])('the words of %s are %s', (text, words) => expect(wordsOf(text)).toEqual(words.split(' ')));

const envelope = { mailFrom: 'ada@example.org', recipients: ['help@example.com'] };
const listed = ({ entries }: { entries: string }) => entries.split('\0\0\0').slice(0, -1);
const termsOf = (body: string) =>
  listed(searchTerms({ to: [], cc: [], replyTo: [], attachments: [] }, envelope, [body]));

test('a TermSet has the same terms as a Set of the words would', async () => {
  const word = fc.oneof(
    fc.stringMatching(/^[a-c]{1,6}$/),
    fc.stringMatching(/^[a-zA-Z0-9]{1,45}$/),
    fc.string({ unit: 'grapheme', maxLength: 5 }),
    fc.constantFrom('Straße', 'привет', 'я'.repeat(21), '見積書', 'x'.repeat(40), 'x'.repeat(41)),
  );
  const property = fc.property(fc.array(word, { maxLength: 1500, size: 'max' }), (words) => {
    const [terms, expected] = [new TermSet(), new Set<string>()];
    for (let start = 0; start < words.length; start += 100) terms.addWords(words.slice(start, start + 100).join(' '));
    for (const one of wordsOf(words.join(' '))) termsOfWord(one, (term) => expected.add(term));
    expect([terms.pack().count, listed(terms.pack())]).toEqual([expected.size, [...expected]]);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test('an exact address costs no more terms than its parts did', () => {
  const ofSender = [
    '=ada@example.org from',
    '=@example.org from+',
    '~da@example.org',
    '~a@example.org',
    '~example.org',
    '~org',
  ];
  expect(listed(envelopeTerms({ ...envelope, recipients: [] }))).toEqual(ofSender);
});

test('a code gives its numbers, and a hash does not', () => {
  const words = termsOf('INV004711 2026 a1b234c567d').filter((term) => /^\w/.test(term));
  expect(words).toEqual(['inv004711', '4711', '2026', 'a1b234c567d']);
});

test('no word is lost between the chunks of a long text', () => {
  const words = Array.from({ length: 12_000 }, (_, index) => `w${index}`);
  for (const gap of [' ', ',']) {
    const terms = new Set(termsOf(words.join(gap)));
    expect(words.filter((word) => !terms.has(word))).toEqual([]);
  }
});

test('a text that grows eighteenfold when folded is read only so far', () => {
  let characters = 0;
  forEachFoldedChunk('\ufdfa'.repeat(1_000_000), (chunk) => (characters += chunk.length));
  expect(characters).toBeLessThan(2_400_000);
});

test.each([
  ['Hello.', true],
  [`View this in your browser. ${'Legal words. '.repeat(100)}`, true],
  [`News ${'\u200c '.repeat(200)} https://example.com/${'a/'.repeat(200)}`, true],
  ['Real words. '.repeat(100), false],
  ['見積書を送付いたします。'.repeat(40), false],
])('the HTML is read only beside what may be a stub (%#)', async (text, isRead) => {
  const email = await parseEmail(Buffer.from(message({ text, html: '<a href="https://t.example/x9">Zeppelin</a>' })));
  expect(
    searchedBodies(email)
      .slice(1)
      .map((body) => body.trim()),
  ).toEqual(isRead ? ['Zeppelin'] : []);
});
