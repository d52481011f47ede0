import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { NO_TIME_LIMITS, withConnection } from './connection';
import { lostRaceForLock } from './migrate';
import { readMigrations, type Migration } from './migration-files';
import { findPending, HistoryMismatch, recordApplied } from './migration-history';

/** Not the lock of the other migrations, which every start takes and must get at once. */
const BUILD_LOCK = 72707370;
const PAUSE_MS = 1000;

/** PostgreSQL itself has refused the statement, so that running it again would not help. */
class BuildFailed extends Error {}

/** A lost connection, or a server that is shutting down (SQLSTATE 57P01 to 57P05), says nothing about the statement. */
const mayPassNextTime = (error: unknown) =>
  !(error instanceof pg.DatabaseError) || /^(08|57P)/.test(error.code ?? '') || lostRaceForLock(error);

async function build(client: pg.ClientBase, migration: Migration): Promise<void> {
  // A build that was cut short leaves an invalid index, which every write keeps up and no query uses.
  const dropLeftover = () => client.query(`DROP INDEX CONCURRENTLY IF EXISTS ${migration.index}`);
  try {
    await dropLeftover();
    await client.query(migration.sql);
  } catch (cause) {
    if (mayPassNextTime(cause)) throw cause;
    await dropLeftover().catch(() => {});
    const problem = (cause as Error).message;
    throw new BuildFailed(`Migration ${migration.name} failed: ${problem}. The next start tries it again.`, { cause });
  }
  await recordApplied(client, migration);
}

/** Resolves to false if another process is building. */
async function buildPending(client: pg.ClientBase, migrations: Migration[], onBuilt?: (name: string) => void) {
  // A concurrent build waits for every older statement to end. One that waited here for its lock would be a deadlock.
  const { rowCount: isOurTurn } = await client.query('SELECT WHERE pg_try_advisory_lock($1)', [BUILD_LOCK]);
  if (!isOurTurn) return false;
  await client.query(NO_TIME_LIMITS);
  // The server would go on building for a process that has ended. Servers on Windows refuse this setting.
  await client.query("SET client_connection_check_interval = '1s'").catch(() => {});
  const pending = await findPending(client, migrations);
  for (const migration of pending.filter(({ index }) => index)) {
    await build(client, migration);
    onBuilt?.(migration.name);
  }
  return true;
}

/**
 * Applies the migrations that build or drop an index concurrently, once `migrate` has applied the others. That takes
 * minutes on a large table and blocks no write, so Mailslot runs meanwhile. Of the processes that call it, one builds
 * and the rest stand by in case it ends. It outlasts a restart of the database.
 */
export async function buildIndexes(databaseUrl: string, folder: string, onBuilt?: (name: string) => void) {
  const migrations = readMigrations(folder);
  if (!migrations.some(({ index }) => index)) return;
  for (;;) {
    try {
      if (await withConnection(databaseUrl, (client) => buildPending(client, migrations, onBuilt))) return;
    } catch (error) {
      if (error instanceof BuildFailed || error instanceof HistoryMismatch || !mayPassNextTime(error)) throw error;
    }
    await sleep(PAUSE_MS);
  }
}
