import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { config } from '@/lib/infra/config';
import { migrate } from '@/lib/infra/db/migrate';
import { appliedMigrations } from '@/lib/infra/db/migration-history';
import { inLongTransaction } from './tables';

/** Gives the database the tables of an earlier release, which a backup from that release fits. */
export async function migrateAsFarAs(names: string[], migrationsFolder: string): Promise<void> {
  const known = fs.readdirSync(migrationsFolder);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Error(`This backup comes from a newer release (${unknown}): upgrade Mailslot.`);
  // A start that was refused, for a wrong store say, has migrated all the same.
  const later = (await inLongTransaction('READ ONLY', appliedMigrations)).find((name) => !names.includes(name));
  if (later) {
    const remedy = config().privateDatabase ? 'a new MAILSLOT_DATA_DIR' : 'an empty database';
    throw new Error(`The database has tables of a later release than this backup (${later}): give ${remedy}.`);
  }
  const chosen = fs.mkdtempSync(path.join(os.tmpdir(), 'mailslot-migrations-'));
  for (const name of names) fs.symlinkSync(path.join(migrationsFolder, name), path.join(chosen, name));
  await migrate(config().databaseUrl, chosen).finally(() => fs.rmSync(chosen, { recursive: true }));
}
