import pg from 'pg';
import { config } from '@/lib/infra/config';
import { log } from '@/lib/infra/log';

/** A server that is tuned to answer before it has flushed would lose mail that got its 250. A stricter setting stays. */
const FLUSH_COMMITS = `SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`;

/**
 * A connection that dies fails its query and leaves its pool, so its error event may go unheard without ending the
 * process. A listener would not do: BullMQ removes them all before it closes a connection.
 */
class QuietClient extends pg.Client {
  override emit(event: string | symbol, ...details: unknown[]): boolean {
    return (event !== 'error' || this.listenerCount(event) > 0) && super.emit(event, ...details);
  }
}

/** A pool whose connections speak UTC and commit durably, and whose callers get an error rather than an endless wait. */
export function createPool(max: number, settings: string[] = []): pg.Pool {
  const pool = new pg.Pool({
    connectionString: config().databaseUrl,
    Client: QuietClient,
    max,
    connectionTimeoutMillis: 10_000,
    // Mail comes in bursts, and a new connection has to plan every statement and map every page again.
    idleTimeoutMillis: 60_000,
    query_timeout: 60_000,
    keepAlive: true,
    // The system would wait two hours before it asks whether a server that fell silent is still there.
    keepAliveInitialDelayMillis: 10_000,
    onConnect: async (client) => {
      const statements = ["timezone = 'UTC'", 'jit = off', ...settings].map((setting) => `SET ${setting}`);
      await client.query([...statements, FLUSH_COMMITS].join(';'));
    },
  });
  return pool.on('error', (err) => log().warn({ err }, 'A database connection was lost'));
}
