// Makes the database ready for the roles. It is a process of its own, so that its packages leave no memory behind.
// Once it has answered, the roles start, and it stays for as long as there are indexes to build.
import { migrationsFolder } from '@/cli/setup/paths.js';
import { say } from '@/cli/setup/run.js';
import { config } from '@/lib/infra/config';
import { closeDatabase } from '@/lib/infra/db';
import { buildIndexes } from '@/lib/infra/db/build-indexes';
import { migrate } from '@/lib/infra/db/migrate';
import { prepareInstallation } from '@/lib/services/installation/prepare-installation';
import { createSetupLink } from '@/lib/services/team/create-setup-link';

export type Preparation = { migrations: string[]; setupLink?: string } | { error: string };

async function prepare(): Promise<Preparation> {
  const migrations = await migrate(config().databaseUrl, migrationsFolder, (name) =>
    say(`Migration ${name} waits for a table that is in use, as by a backup or a long query...`),
  );
  await prepareInstallation();
  const setupLink = process.argv.includes('--setup-link') ? await createSetupLink() : undefined;
  await closeDatabase();
  return { migrations, setupLink };
}

// The process that started this one was killed.
process.once('disconnect', () => process.exit(0));
const result = await prepare().catch((error: Error): Preparation => ({ error: error.message }));
await new Promise((sent) => process.send?.(result, sent));
if (!('error' in result)) {
  const announce = (name: string) => say(`Applied migration ${name}.`);
  await buildIndexes(config().databaseUrl, migrationsFolder, announce).catch((error: Error) => say(error.message));
}
process.exit(0);
