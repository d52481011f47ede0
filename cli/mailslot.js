#!/usr/bin/env node
// The `mailslot` command. This file and setup/ need no packages and run on Node 20: they get all the rest.
import { buildPrograms } from './setup/build.js';
import { loadDotEnv } from './setup/environment.js';
import { withFitNode } from './setup/fit-node.js';
import { importBuilt } from './setup/paths.js';

await withFitNode(async () => {
  await buildPrograms();
  loadDotEnv();
  await importBuilt('cli/main.js');
});
