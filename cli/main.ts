import fs from 'node:fs';
import { Command } from 'commander';
import { demo } from './commands/demo';
import { keys } from './commands/keys';
import { start } from './commands/start';
import { users } from './commands/users';
import { web } from './commands/web';
import { worker } from './commands/worker';
import { inRoot } from './setup/paths.js';

const manifest: { description: string; version: string } = JSON.parse(fs.readFileSync(inRoot('package.json'), 'utf8'));

// All of these files load into the long-lived supervisor: a command brings in lib/services with `await import()`.
await new Command('mailslot')
  .description(manifest.description)
  .version(manifest.version)
  .addCommand(start)
  .addCommand(demo)
  .addCommand(web)
  .addCommand(worker)
  .addCommand(users)
  .addCommand(keys)
  .parseAsync();
