import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { NO_TIME_LIMITS, withConnection } from './connection';
import { readDatabaseUrl } from './database-url';
import { readMigrations, type Migration } from './migration-files';
import { CREATE_HISTORY, findPending, recordApplied } from './migration-history';
import { missingRight, ownSchema } from './own-schema';

/** The lock that Prisma Migrate takes, so that it waits for us and we for it. */
const MIGRATION_LOCK = 72707369;

/**
 * While a migration waits for a table, PostgreSQL queues every later statement on that table behind it, the inserts of
 * running workers too. So it waits briefly, lets go, and tries again after a pause in which they catch up.
 */
const LOCK_WAIT_MS = 200;
const PAUSE_MS = 1000;

/** An autovacuum can hold a large table for minutes, and gives way only to one who has waited for `deadlock_timeout`. */
const LIMIT_LOCK_WAIT = `
  SELECT set_config('lock_timeout', (${LOCK_WAIT_MS} + CASE WHEN current_database() IN
    (SELECT datname FROM pg_stat_progress_vacuum UNION ALL SELECT datname FROM pg_stat_progress_analyze)
    THEN least(setting::int, 2000) ELSE 0 END)::text, true)
  FROM pg_settings WHERE name = 'deadlock_timeout'`;

/** `lock_not_available` and `deadlock_detected`. */
export const lostRaceForLock = (error: unknown) =>
  error instanceof pg.DatabaseError && ['55P03', '40P01'].includes(error.code ?? '');

/**
 * Applies the migrations that the database lacks, each in a transaction, and resolves to their names. Those that build
 * an index concurrently are left to `buildIndexes`. Any number of processes may call it at once. Prisma's own schema
 * engine is a download that a closed network refuses.
 *
 * `onWait` is called once for each migration that finds a table in use.
 */
export async function migrate(databaseUrl: string, folder: string, onWait?: (name: string) => void): Promise<string[]> {
  const migrations = readMigrations(folder);
  return withConnection(databaseUrl, async (client) => {
    await requireUtf8(client);
    const { schema } = readDatabaseUrl(databaseUrl);
    const lack = await missingRight(client, schema);
    if (lack) throw new Error(`DATABASE_URL: ${lack.problem} ${lack.fix}`);
    await client.query(NO_TIME_LIMITS);
    const applied: string[] = [];
    for (let waitingFor: Migration | undefined; ;) {
      await client.query('BEGIN ISOLATION LEVEL READ COMMITTED');
      await client.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
      if (schema && !(await ownSchema(client)))
        await client.query(`CREATE SCHEMA IF NOT EXISTS ${pg.escapeIdentifier(schema)}`);
      await client.query(CREATE_HISTORY);
      const next = (await findPending(client, migrations)).find(({ index }) => !index);
      const mustWait = next && !(await tryToApply(client, next));
      await client.query(mustWait ? 'ROLLBACK' : 'COMMIT');
      if (!next) return applied;
      if (mustWait) {
        if (waitingFor !== next) onWait?.(next.name);
        waitingFor = next;
        await sleep(PAUSE_MS);
      } else applied.push(next.name);
    }
  });
}

async function requireUtf8(client: pg.ClientBase): Promise<void> {
  const { rows } = await client.query<{ server_encoding: string }>('SHOW server_encoding');
  const encoding = rows[0]?.server_encoding;
  if (encoding !== 'UTF8') {
    throw new Error(`The database of DATABASE_URL has the encoding ${encoding}: create one with ENCODING 'UTF8'.`);
  }
}

/** Resolves to false if a table that it needs is in use. */
async function tryToApply(client: pg.ClientBase, migration: Migration): Promise<boolean> {
  await client.query(LIMIT_LOCK_WAIT);
  try {
    await client.query(migration.sql);
  } catch (cause) {
    if (lostRaceForLock(cause)) return false;
    throw new Error(`Migration ${migration.name} failed and was undone: ${(cause as Error).message}.`, { cause });
  }
  await recordApplied(client, migration);
  return true;
}
