import fs from 'node:fs';
import path from 'node:path';
import { buildWeb } from '@/cli/setup/build.js';
import { importBuilt } from '@/cli/setup/paths.js';
import { say } from '@/cli/setup/run.js';
import { config } from '@/lib/infra/config';
import { privateDatabase } from '@/lib/infra/config/data-folder';
import { printBanner } from './banner';
import { checkPort } from './check-port';
import { prepareDatabase } from './prepare-database';
import type { Role } from './roles';

function requireRunningDatabase(dataDir: string): void {
  const { socketFolder, port } = privateDatabase(dataDir);
  if (!fs.existsSync(path.join(socketFolder, `.s.PGSQL.${port}`))) {
    throw new Error(`No database is running for ${dataDir}: set DATABASE_URL, or run "mailslot start" first.`);
  }
}

/** Runs one role in this very process. Restarting it is left to whatever started it: systemd, Docker or the like. */
export async function runOneRole(role: Role): Promise<void> {
  if (config().privateDatabase) requireRunningDatabase(config().dataDir);
  await checkPort(role);
  if (role === 'web') await buildWeb();
  const setupLink = await prepareDatabase({ setupLink: role === 'web' });
  await importBuilt(`cli/${role}.js`);
  say(`Started ${role} (pid ${process.pid}).`);
  printBanner([role], setupLink);
}
