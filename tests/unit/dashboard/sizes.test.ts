import { expect, test } from 'vitest';
import { estimateHeight } from '@/components/emails/message/estimate-height';
import { formatBytes, formatLimit } from '@/lib/contracts/sizes';

test('a size has a unit, and a limit is never rounded up', () => {
  expect([0, 1023, 1536, 41_943_040, 2 ** 31].map(formatBytes)).toEqual(['0 B', '1,023 B', '1.5 KB', '40 MB', '2 GB']);
  expect([41_943_040, 26_200_000].map(formatLimit)).toEqual(['40 MB', '24.9 MB']);
});

test('a preview’s height follows what is seen of the email', () => {
  const short = estimateHeight('<p>Thanks!</p>', 480);
  expect(short).toBeLessThan(100);
  expect(estimateHeight(`<style>${'p{margin:90px}'.repeat(500)}</style><!-- <p> --><p>Thanks!</p>`, 480)).toBe(short);
  for (const long of ['<div>Line</div>'.repeat(30), 'word '.repeat(400), '<img height=600>', `<pre>${'\n'.repeat(30)}`])
    expect(estimateHeight(long, 480)).toBeGreaterThan(480);
});
