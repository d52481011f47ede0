import { expect, test } from 'vitest';
import { wordsOf } from '@/lib/mail/search/words';

test.each([
  ['Rech\u00adnung in\u200bvoice', 'rechnung invoice'],
  ['⚠️Urgent ✔️Done ❤️love ✌️', 'urgent done love'],
  ['1️⃣first #️⃣tag 👩‍👩‍👧family', '1 first tag family'],
  ['Cafe\u0301 CAFÉ—Straße™', 'cafe cafe strasse'],
  ['ΟΔΟΣ οδός İzmir', 'οδοσ οδοσ izmir'],
  ['order見積書no5 नमस्ते', 'order 見積書 no5 नमस्ते'],
])('the words of %s are %s', (text, words) => expect(wordsOf(text)).toEqual(words.split(' ')));
