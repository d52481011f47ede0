// Tables travel as COPY text, which needs no pg_dump of the server's version and loads into any later PostgreSQL.
import fs from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import pg from 'pg';
import copyStreams from 'pg-copy-streams';
import { config } from '@/lib/infra/config';
import { syncFolder } from '@/lib/infra/config/data-folder';
import { NO_TIME_LIMITS, withConnection } from '@/lib/infra/db/connection';
import { HAS_QUEUE_TABLES, QUEUE_TABLES } from '@/lib/infra/db/queue-table-names';
import type { BackupFolder } from './backup-folder';

/** One transaction on a connection of its own, free of the time limits that suit the server's other work. */
export function inLongTransaction<T>(mode: string, work: (client: pg.ClientBase) => Promise<T>): Promise<T> {
  return withConnection(config().databaseUrl, async (client) => {
    await client.query(NO_TIME_LIMITS);
    await client.query(`BEGIN ${mode}; SET LOCAL datestyle = ISO`);
    const result = await work(client);
    await client.query('COMMIT');
    return result;
  });
}

/** Those that others refer to come first. The queue's tables are left out: they hold nothing that the rows do not. */
async function listTables(client: pg.ClientBase): Promise<string[]> {
  const { rows } = await client.query<{ name: string }>(
    `
    SELECT relname AS name FROM pg_class c
    WHERE relkind = 'r' AND relnamespace = quote_ident(current_schema())::regnamespace AND relname <> '_prisma_migrations'
      AND NOT (${HAS_QUEUE_TABLES} AND relname = ANY($1))
    ORDER BY EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND contype = 'f'), oid`,
    [QUEUE_TABLES],
  );
  return rows.map(({ name }) => name);
}

export async function dumpTables(client: pg.ClientBase, backup: BackupFolder): Promise<void> {
  fs.mkdirSync(backup.tablesFolder, { mode: 0o700 });
  const tables = await listTables(client);
  await client.query('SAVEPOINT unlocked');
  for (const table of tables) {
    await pipeline(
      client.query(copyStreams.to(`COPY ${pg.escapeIdentifier(table)} TO STDOUT`)),
      createGzip({ level: 1 }),
      fs.createWriteStream(backup.tableFile(table), { flags: 'wx', mode: 0o600, flush: true }),
    );
    // Frees the table and keeps the snapshot, so that a start with a migration waits for one table at most.
    await client.query('ROLLBACK TO unlocked');
  }
  syncFolder(backup.tablesFolder);
}

export async function loadTables(client: pg.ClientBase, backup: BackupFolder): Promise<void> {
  for (const table of await listTables(client)) {
    const file = backup.tableFile(table);
    const loading = client.query(copyStreams.from(`COPY ${pg.escapeIdentifier(table)} FROM STDIN`));
    await pipeline(fs.createReadStream(file), createGunzip(), loading).catch((cause: Error) => {
      throw new Error(`Could not load ${file} (${cause.message}). Nothing was restored.`, { cause });
    });
  }
}
