import { domainToASCII } from 'node:url';
import { expect, test } from 'vitest';
import { shownAddress } from '@/lib/client/shown-address';

test.each(['bücher.example', 'straße.example', '例え.jp', 'пример.рф', 'книжный.example', 'مثال.example'])(
  '%s is shown in Unicode',
  (domain) => {
    for (const sent of [domain, domainToASCII(domain)]) expect(shownAddress(`Ada@${sent}`)).toBe(`Ada@${domain}`);
  },
);

test.each([
  'p\u0430ypal.example',
  '\u0430\u0440\u0440\u04cf\u0435.example',
  '\u0441\u043e\u0440.example',
  '\u0251pple.example',
  'a\u2044b.example',
])('%s could pass for another domain, and is shown in ASCII', (domain) => {
  const ascii = domainToASCII(domain);
  for (const sent of [domain, ascii]) expect(shownAddress(`a@${sent}`)).toBe(`a@${ascii}`);
});

test.each([
  'Ada@Example.org',
  'root',
  'a@xn--paypal-.example',
  'a@xn--.example',
  'a@bücher.example/x',
  'xn--bcher-kva@x',
])('%s stays as it is', (address) => expect(shownAddress(address)).toBe(address));
