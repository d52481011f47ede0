import fs from 'node:fs';
import { isBuiltin } from 'node:module';
import { expect, test } from 'vitest';
import { inRoot, readManifest } from '@/cli/setup/paths.js';

/** In a checkout a devDependency is found all the same, so no other test here would notice. */
test('the worker and the command import only what an installed package has', () => {
  const code = fs.globSync(inRoot('dist/**/*.js')).map((file) => fs.readFileSync(file, 'utf8'));
  const imports = code
    .join('\n')
    .matchAll(/(?:^import |^(?:import .*|\}) from |\bimport\()"((?:@[^/"]+\/)?[^./"][^/"]*)/gm);
  const packages = new Set([...imports].map((match) => match[1]!).filter((name) => !isBuiltin(name)));
  expect(packages).toContain('smtp-server');
  expect([...packages].filter((name) => !(name in readManifest().dependencies))).toEqual([]);
});
