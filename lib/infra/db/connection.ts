import type pg from 'pg';
import { openPool } from './open-pool';

export class CannotConnect extends Error {
  constructor(override readonly cause: NodeJS.ErrnoException) {
    super(`Cannot connect to the database of DATABASE_URL: ${cause.message || cause.code}.`, { cause });
  }
}

/** For work that takes as long as the data is large, whatever limits the server or the role has for other work. */
export const NO_TIME_LIMITS = `SELECT set_config(name, '0', false) FROM pg_settings WHERE name IN
  ('statement_timeout', 'lock_timeout', 'transaction_timeout', 'idle_in_transaction_session_timeout', 'idle_session_timeout')`;

/** Does work on a connection of its own, which is closed afterwards along with any open transaction or lock. */
export async function withConnection<T>(
  databaseUrl: string,
  work: (client: pg.ClientBase) => Promise<T>,
  timeouts: Pick<pg.PoolConfig, 'connectionTimeoutMillis' | 'query_timeout'> = {},
): Promise<T> {
  const connect = async () =>
    openPool(databaseUrl, { ...timeouts, max: 1 })
      .on('error', () => {})
      .connect();
  const client = await connect().catch((cause: Error) => Promise.reject(new CannotConnect(cause)));
  return work(client).finally(() => client.release(true));
}
