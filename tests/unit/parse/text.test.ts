import { expect, test } from 'vitest';
import { cleanText, truncate } from '@/lib/mail/clean-text';
import { htmlToText } from '@/lib/mail/parse/html-to-text';

test('cleanText drops NUL and mends lone surrogates', () => {
  expect(cleanText('a\0b\ud83d c🎉')).toBe('ab\ufffd c🎉');
});

test.each([
  ['abc', 3, 'abc'],
  ['abc', 2, 'ab'],
  ['abc', 0, ''],
  ['a🎉b', 2, 'a'],
  ['🎉', 1, ''],
  ['ae\u0301', 2, 'a'],
  ['a👨‍👩‍👧b', 8, 'a'],
  ['🇩🇰🇩🇪', 6, '🇩🇰'],
  ['e\u0301\u0301\u0301', 2, 'e\u0301'],
])('truncate(%j, %i)', (text, max, kept) => {
  expect(truncate(text, max)).toBe(kept);
});

test.each([
  ['<head><title>T</title><style>p{}</style></head><p>One\n  <b>two</b>s</p><p>Three</p>', 'One twos\n\nThree'],
  ['<div>One<br></div><div><br></div><div>Two<BR/>Three</div>', 'One\n\nTwo\nThree'],
  ['<p class=MsoNormal>One</p><p class=MsoNormal>Two</p><p class=MsoNormal>&nbsp;</p>Three', 'One\nTwo\n\nThree'],
  ['Yes<blockquote><p>Well?</p><blockquote>Old</blockquote></blockquote>No', 'Yes\n\n> Well?\n>\n> > Old\nNo'],
  ['<ol start=2><li>a<ul><li>b</ul><li>c</ol>', '2. a\n* b\n3. c'],
  ['<table><tr><td>a<td>b<tr><th>c</table>', 'a b\nc'],
  ['<pre>a\n  b</pre>', 'a\n  b'],
  [
    '<a href="https://x.org/?a=1&amp;b">Pay</a> at <a href="https://x.org/">x.org</a>',
    'Pay <https://x.org/?a=1&b> at x.org',
  ],
  ['<img alt="🎉" src=a> 1 &lt; 2 < 3 &euro;&#0;<!-- no --><script>no()</script>', '🎉 1 < 2 < 3 €\ufffd'],
  ['<div>--&nbsp;</div>Ann', '-- \nAnn'],
])('htmlToText(%j)', (html, text) => {
  expect(htmlToText(html)).toBe(text);
});

test('htmlToText reads deep nesting, and its text grows only with the input', () => {
  expect(htmlToText(`${'<div><b>'.repeat(100_000)}Deep`)).toBe('Deep');
  const quotes = '<blockquote>a'.repeat(20_000);
  expect(htmlToText(quotes).length).toBeLessThan(4 * quotes.length);
});
