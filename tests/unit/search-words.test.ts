import { expect, test } from 'vitest';
import { parseEmail } from '@/lib/mail/parse/parse-email';
import { searchedBodies } from '@/lib/mail/search/bodies';
import { envelopeTerms, searchTerms } from '@/lib/mail/search/terms';
import { forEachWord, wordsOf } from '@/lib/mail/search/words';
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
const termsOf = (body: string) => searchTerms({ to: [], cc: [], replyTo: [], attachments: [] }, envelope, [body]);

test('an exact address costs no more terms than its parts did', () => {
  const ofSender = [
    '=ada@example.org from',
    '=@example.org from+',
    '~da@example.org',
    '~a@example.org',
    '~example.org',
    '~org',
  ];
  expect(envelopeTerms({ ...envelope, recipients: [] })).toEqual(ofSender);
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
  forEachWord('\ufdfa'.repeat(1_000_000), (word) => (characters += word.length + 1));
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
