// Where BullMQ's tables are when the queue is in PostgreSQL: in the schema `bullmq`, or else beside Mailslot's own.
import { assertSchemaCompatibility, DEFAULT_SCHEMA, LATEST_SCHEMA_VERSION, runMigrations } from 'bullmq';
import type pg from 'pg';
import { config } from '@/lib/infra/config';
import { withConnection } from './connection';
import { createPool } from './pool';
import { HAS_QUEUE_TABLES } from './queue-table-names';

/**
 * They go beside ours if the role can have no schema `bullmq`. They also do if ours are not in `public`, because the
 * database may then hold another installation, or another application that uses BullMQ.
 */
const ENTER_QUEUE_SCHEMA = `
  SELECT set_config('search_path', '${DEFAULT_SCHEMA}', false)
  WHERE current_schema() = 'public' AND NOT ${HAS_QUEUE_TABLES} AND coalesce(
    has_schema_privilege(to_regnamespace('${DEFAULT_SCHEMA}'), 'CREATE'), has_database_privilege(current_database(), 'CREATE'))`;

/** Has `rewrite` change each statement that is given as text. */
function rewriteStatements(client: pg.ClientBase, rewrite: (sql: string) => string): void {
  client.query = new Proxy(client.query, {
    apply: (query, self, [sql, ...rest]: unknown[]) =>
      Reflect.apply(query, self, [typeof sql === 'string' ? rewrite(sql) : sql, ...rest]),
  });
}

/** BullMQ follows the search path, but for the check of its version: with a pool of ours, that names `bullmq`. */
async function enterQueueSchema(client: pg.ClientBase): Promise<void> {
  await client.query(ENTER_QUEUE_SCHEMA);
  rewriteStatements(client, (sql) => sql.replace(`"${DEFAULT_SCHEMA}".migration`, 'migration'));
}

/** A pool for one of BullMQ's queues or workers. */
export const createQueuePool = (max: number) => createPool(max, [], enterQueueSchema);

export const migrateQueueTables = () =>
  withConnection(config().databaseUrl, async (client) => {
    await enterQueueSchema(client);
    const { rows } = await client.query<{ exists: boolean; hasTables: boolean }>(
      `SELECT current_schema() IS NOT NULL AS exists, ${HAS_QUEUE_TABLES} AS "hasTables"`,
    );
    // Asking a new database for the version would put an error into the server's log.
    const version = rows[0]?.hasTables ? await assertSchemaCompatibility(client).catch(() => 0) : 0;
    // Even with nothing to do, its migrations lock a table that a running pg_dump holds. They also report any fault.
    if (version >= LATEST_SCHEMA_VERSION) return;
    // BullMQ is left to think that it works in `bullmq`, as it takes only the simplest names for a schema.
    rewriteStatements(client, (sql) => {
      if (sql.startsWith('SET LOCAL search_path')) return '';
      // IF NOT EXISTS needs the right to create a schema, even when there is one.
      return sql.startsWith('CREATE SCHEMA') && rows[0]?.exists ? '' : sql;
    });
    await runMigrations(client);
  });
