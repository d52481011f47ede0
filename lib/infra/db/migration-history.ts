// Which migrations a database has, in the table and the form that Prisma Migrate uses.
import { randomUUID } from 'node:crypto';
import type pg from 'pg';
import type { Migration } from './migration-files';

export const CREATE_HISTORY = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

/** Their names. There are none in a database that was never migrated. */
export async function appliedMigrations(client: pg.ClientBase): Promise<string[]> {
  if (!(await client.query("SELECT WHERE to_regclass('_prisma_migrations') IS NOT NULL")).rowCount) return [];
  const { rows } = await client.query<{ name: string }>(
    'SELECT migration_name AS name FROM _prisma_migrations WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL ORDER BY 1',
  );
  return rows.map(({ name }) => name);
}

export class HistoryMismatch extends Error {}

/** Those of `migrations` that the database lacks. Throws if its history does not fit them. */
export async function findPending(client: pg.ClientBase, migrations: Migration[]): Promise<Migration[]> {
  const { rows } = await client.query<{ name: string; checksum: string; finished: boolean }>(
    `SELECT migration_name AS name, checksum, finished_at IS NOT NULL AS finished
     FROM _prisma_migrations WHERE rolled_back_at IS NULL`,
  );
  for (const { name, checksum, finished } of rows) {
    const known = migrations.find((migration) => migration.name === name);
    if (!known) throw new HistoryMismatch(`A newer release has migrated this database (${name}): upgrade Mailslot.`);
    if (!finished)
      throw new HistoryMismatch(`Migration ${name} was left half done: settle it with "prisma migrate resolve".`);
    if (known.checksum !== checksum) {
      throw new HistoryMismatch(
        `Migration ${name} has changed since this database got it: restore it, or use a new database.`,
      );
    }
  }
  return migrations.filter(({ name }) => !rows.some((row) => row.name === name));
}

export async function recordApplied(client: pg.ClientBase, { name, checksum }: Migration): Promise<void> {
  await client.query(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, clock_timestamp(), 1)`,
    [randomUUID(), checksum, name],
  );
}
