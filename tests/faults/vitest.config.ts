import path from 'node:path';
import { defineConfig } from 'vitest/config';

const root = path.resolve(import.meta.dirname, '../..');

/** For `npm run test:faults`. The `*.test.ts` files of this folder are quick, and part of `npm test`. */
export default defineConfig({
  root,
  resolve: { alias: { '@': root } },
  test: {
    include: ['tests/faults/*.slow.ts'],
    fileParallelism: false,
    reporters: 'verbose',
    testTimeout: 1_200_000,
    hookTimeout: 900_000,
  },
});
