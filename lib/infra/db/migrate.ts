import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import pg from 'pg';

/** The lock that Prisma Migrate takes, so that it waits for us and we for it. */
const MIGRATION_LOCK = 72707369;

const CREATE_HISTORY = `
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

interface Migration {
  name: string;
  sql: string;
  checksum: string;
}

/**
 * Applies the migrations that the database lacks, each in a transaction, and resolves to their names. Any number of
 * processes may call it at once. Prisma's own schema engine is a download that a closed network refuses.
 */
export async function migrate(databaseUrl: string, folder: string): Promise<string[]> {
  const migrations = readMigrations(folder);
  const client = await connect(databaseUrl);
  try {
    await requireUtf8(client);
    const applied: string[] = [];
    for (;;) {
      await client.query('BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL statement_timeout = 0');
      await client.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
      const [next] = await findPending(client, migrations);
      if (next) await apply(client, next);
      await client.query('COMMIT');
      if (!next) return applied;
      applied.push(next.name);
    }
  } finally {
    await client.end();
  }
}

function readMigrations(folder: string): Migration[] {
  const file = (name: string) => path.join(folder, name, 'migration.sql');
  const names = fs.readdirSync(folder).filter((name) => fs.existsSync(file(name)));
  return names.sort().map((name) => {
    const sql = fs.readFileSync(file(name), 'utf8').replaceAll('\r\n', '\n');
    return { name, sql, checksum: createHash('sha256').update(sql).digest('hex') };
  });
}

async function connect(connectionString: string): Promise<pg.Client> {
  try {
    const client = new pg.Client({ connectionString, connectionTimeoutMillis: 10_000 });
    // A lost connection also fails the query in hand, which is where it is reported.
    client.on('error', () => {});
    await client.connect();
    return client;
  } catch (cause) {
    const { message, code } = cause as NodeJS.ErrnoException;
    throw new Error(`Cannot connect to the database of DATABASE_URL: ${message || code}.`, { cause });
  }
}

async function requireUtf8(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ server_encoding: string }>('SHOW server_encoding');
  const encoding = rows[0]?.server_encoding;
  if (encoding !== 'UTF8') {
    throw new Error(`The database of DATABASE_URL has the encoding ${encoding}: create one with ENCODING 'UTF8'.`);
  }
}

async function findPending(client: pg.Client, migrations: Migration[]): Promise<Migration[]> {
  await client.query(CREATE_HISTORY);
  const { rows } = await client.query<{ name: string; checksum: string; finished: boolean }>(
    `SELECT migration_name AS name, checksum, finished_at IS NOT NULL AS finished
     FROM _prisma_migrations WHERE rolled_back_at IS NULL`,
  );
  for (const { name, checksum, finished } of rows) {
    const known = migrations.find((migration) => migration.name === name);
    if (!known) throw new Error(`A newer release has migrated this database (${name}): upgrade Mailslot.`);
    if (!finished) throw new Error(`Migration ${name} was left half done: settle it with "prisma migrate resolve".`);
    if (known.checksum !== checksum) {
      throw new Error(`Migration ${name} has changed since this database got it: restore it, or use a new database.`);
    }
  }
  return migrations.filter(({ name }) => !rows.some((row) => row.name === name));
}

async function apply(client: pg.Client, { name, sql, checksum }: Migration): Promise<void> {
  await client.query(sql).catch((cause: Error) => {
    throw new Error(`Migration ${name} failed and was undone: ${cause.message}.`, { cause });
  });
  await client.query(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, clock_timestamp(), 1)`,
    [randomUUID(), checksum, name],
  );
}
