// Makes the database ready for the roles. It is a process of its own, so that its packages leave no memory behind.
import { migrationsFolder } from '@/cli/setup/paths.js';
import { config } from '@/lib/infra/config';
import { closeDatabase } from '@/lib/infra/db';
import { migrate } from '@/lib/infra/db/migrate';
import { prepareInstallation } from '@/lib/services/installation/prepare-installation';
import { createSetupLink } from '@/lib/services/team/create-setup-link';

export type Preparation = { migrations: string[]; setupLink?: string } | { error: string };

async function prepare(): Promise<Preparation> {
  const migrations = await migrate(config().databaseUrl, migrationsFolder);
  await prepareInstallation();
  const setupLink = process.argv.includes('--setup-link') ? await createSetupLink() : undefined;
  await closeDatabase();
  return { migrations, setupLink };
}

const result = await prepare().catch((error: Error): Preparation => ({ error: error.message }));
process.send?.(result, () => process.exit(0));
