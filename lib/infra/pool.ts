import pg from 'pg';
import { config } from './config';
import { log } from './log';

/** A pool whose connections speak UTC, and whose callers get an error rather than an endless wait. */
export function createPool(max: number, settings: string[] = []): pg.Pool {
  const pool = new pg.Pool({
    connectionString: config().databaseUrl,
    max,
    connectionTimeoutMillis: 10_000,
    query_timeout: 60_000,
    keepAlive: true,
    onConnect: async (client) => {
      // A connection that dies while it is lent out would otherwise raise an unheard error event.
      client.on('error', () => undefined);
      await client.query(["timezone = 'UTC'", 'jit = off', ...settings].map((setting) => `SET ${setting}`).join(';'));
    },
  });
  return pool.on('error', (err) => log().warn({ err }, 'A database connection was lost'));
}
