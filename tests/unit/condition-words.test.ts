import { expect, it } from 'vitest';
import { explainCondition } from '@/components/emails/timeline/condition-words';

it.each([
  ['subject', 'contains', false, true, 'An x', 'The subject contains “x”.'],
  ['subject', 'contains', false, false, 'Hello', 'The subject must contain “x”, but it is “Hello”.'],
  ['subject', 'equals', true, false, 'X', 'The subject must not be “x”, but it is “X”.'],
  [
    'header:list-id',
    'matches',
    false,
    false,
    undefined,
    'The header list-id must match the pattern “x”, but this email has none.',
  ],
  ['from', 'equals', true, true, undefined, 'The From address is not “x”.'],
  ['body', 'contains', true, false, 'Dear all', 'The text must not contain “x”, but it does.'],
  ['attachment', 'contains', true, true, 'a.pdf', 'No file name contains “x”.'],
  ['attachment', 'contains', true, false, 'a.exe', 'No file name may contain “x”, but this email has “a.exe”.'],
  ['spam', 'equals', false, false, 'true', 'It is flagged as spam, and this route takes none.'],
  ['spam', 'equals', false, false, 'false', 'It is not flagged as spam, and this route takes only spam.'],
] as const)('explains %s %s (negated: %s, passed: %s)', (field, operator, negate, passed, actual, words) => {
  expect(explainCondition({ field, operator, value: 'x', negate, passed, actual })).toBe(words);
});

it('a condition on the empty text is told as presence', () => {
  const condition = { field: 'header:list-id', operator: 'contains', value: '', passed: false } as const;
  expect(explainCondition({ ...condition, negate: false })).toBe(
    'The header list-id must be present, but this email has none.',
  );
  expect(explainCondition({ ...condition, negate: true, passed: true })).toBe('The header list-id is not present.');
});
