import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { explainSignInProblem, safePath, throttledCode } from '@/lib/contracts/sign-in';
import { emailAddress } from '@/lib/contracts/team';
import { hashPassword, verifyPassword } from '@/lib/services/team/passwords';

describe('the page to return to', () => {
  test('keeps a path with its query', () => {
    expect(safePath('/emails?q=a%20b&status=failed#top')).toBe('/emails?q=a%20b&status=failed#top');
  });

  test.each([
    'https://example.net/',
    '//example.net',
    '/\\example.net',
    '/\t/example.net',
    '/.//example.net',
    '/a/..//example.net',
    'javascript:alert(1)',
    '//',
    '',
    undefined,
    ['/a', '/b'],
  ])('is the overview for %j', (next) => expect(safePath(next)).toBe('/'));

  test('never leaves the site', async () => {
    const unit = fc.constantFrom('/', '\\', '.', '..', '%2e', '%2f', '\t', '\n', '@', ':', '?', '#', 'example.net');
    const origin = 'https://mail.example.com';
    await fc.assert(
      fc.property(fc.string({ unit }), (rest) => new URL(safePath(`/${rest}`), origin).origin === origin),
      { seed: 1, numRuns: 5000 },
    );
  });
});

test('a problem code is explained in our words, whatever the URL says', () => {
  expect(explainSignInProblem(throttledCode(12))).toBe('Too many wrong passwords. Try again in 12 minutes.');
  for (const code of ['Call 555-0100', 'constructor']) expect(explainSignInProblem(code)).toMatch(/did not work/);
});

test('an address is read as people type it', () => {
  expect(emailAddress.parse(" Ada.O'Neil+x@Example.COM\n")).toBe("ada.o'neil+x@example.com");
  expect(emailAddress.parse('jo\u0308rg@bücher.example')).toBe('jörg@bücher.example');
  for (const text of ['ada', 'a@b@c', 'Ada <a@example.com>', 'a@example..com', 'a\0@example.com']) {
    expect(emailAddress.safeParse(text).success, text).toBe(false);
  }
});

test('a password matches however its accents were composed, and nothing else does', async () => {
  const hash = await hashPassword('caf\u00e9 au lait, please');
  expect(await verifyPassword('cafe\u0301 au lait, please', hash)).toBe(true);
  expect(await verifyPassword('cafe au lait, please', hash)).toBe(false);
  expect(await verifyPassword('', null)).toBe(false);
});
