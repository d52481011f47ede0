import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { config } from '@/lib/infra/config';
import { migrate } from '@/lib/infra/db/migrate';

/** Gives the database the tables of an earlier release, which a backup from that release fits. */
export async function migrateAsFarAs(names: string[], migrationsFolder: string): Promise<void> {
  const known = fs.readdirSync(migrationsFolder);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Error(`This backup comes from a newer release (${unknown}): upgrade Mailslot.`);
  const chosen = fs.mkdtempSync(path.join(os.tmpdir(), 'mailslot-migrations-'));
  for (const name of names) fs.symlinkSync(path.join(migrationsFolder, name), path.join(chosen, name));
  await migrate(config().databaseUrl, chosen).finally(() => fs.rmSync(chosen, { recursive: true }));
}
