import type pg from 'pg';
import { config } from '@/lib/infra/config';
import { log } from '@/lib/infra/log';
import { openPool } from './open-pool';

/** A server that is tuned to answer before it has flushed would lose mail that got its 250. A stricter setting stays. */
const FLUSH_COMMITS = `SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`;

/** A pool whose connections speak UTC and commit durably, and whose callers get an error rather than an endless wait. */
export function createPool(
  max: number,
  settings: string[] = [],
  prepare?: (client: pg.ClientBase) => Promise<void>,
): pg.Pool {
  const pool = openPool(config().databaseUrl, {
    max,
    // Mail comes in bursts, and a new connection has to plan every statement and map every page again.
    idleTimeoutMillis: 60_000,
    query_timeout: 60_000,
    onConnect: async (client) => {
      const statements = ["timezone = 'UTC'", 'jit = off', ...settings].map((setting) => `SET ${setting}`);
      await client.query([...statements, FLUSH_COMMITS].join(';'));
      await prepare?.(client);
    },
  });
  return pool.on('error', (err) => log().warn({ err }, 'A database connection was lost'));
}
