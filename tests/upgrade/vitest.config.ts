import path from 'node:path';
import { defineConfig } from 'vitest/config';

const root = path.resolve(import.meta.dirname, '../..');

export default defineConfig({
  resolve: { alias: { '@': root } },
  // The first run installs and builds each earlier release.
  test: { root, include: ['tests/upgrade/*.test.ts'], testTimeout: 120_000, hookTimeout: 900_000 },
});
