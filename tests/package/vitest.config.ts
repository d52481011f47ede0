import path from 'node:path';
import { defineConfig } from 'vitest/config';

const root = path.join(import.meta.dirname, '../..');

export default defineConfig({
  root,
  resolve: { alias: { '@': root } },
  test: { include: ['tests/package/*.test.ts'], testTimeout: 300_000, hookTimeout: 900_000 },
});
