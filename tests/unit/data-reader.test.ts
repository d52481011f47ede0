import { buffer } from 'node:stream/consumers';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { toData } from '@/tests/support/smtp';
import { DataReader } from '@/worker/smtp/data-reader';

test('DATA comes out as it was before dot-stuffing, however it is cut into chunks', async () => {
  const line = fc.constantFrom('', '.', '..', '.a', 'a.', 'x'.repeat(4090), 'y.'.repeat(4500));
  const property = fc.asyncProperty(
    fc.array(line, { minLength: 1, maxLength: 12 }),
    fc.array(fc.option(fc.integer({ min: -3, max: 3 }), { freq: 2 }), { minLength: 14 }),
    async (lines, shifts) => {
      const message = `Subject: a\r\n${lines.join('\r\n')}\r\n`;
      const wire = toData(message);
      const reader = new DataReader();
      const read = buffer(reader.startDataMode());
      // Cuts fall around some of the line ends, where the dots are.
      const lineEnds = [...String(wire).matchAll(/\n/g)].map(({ index }, number) => index + (shifts[number] ?? NaN));
      let start = 0;
      for (const end of [...lineEnds, wire.length]) if (end > start) reader.write(wire.subarray(start, (start = end)));
      expect(String(await read)).toBe(message);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
