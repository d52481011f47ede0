import pg from 'pg';
import type { TlsChoices } from './database-tls';
import { readDatabaseUrl } from './database-url';
import { enterOwnSchema } from './own-schema';

/** After a refusal, new connections go straight to the second choice for this long. */
const REMEMBER_MS = 10_000;
const NO_TLS_OFFERED = 'The server does not support SSL connections';

/**
 * A connection that dies fails its query and leaves its pool, so its error event may go unheard without ending the
 * process. A listener would not do: BullMQ removes them all before it closes a connection.
 */
class QuietClient extends pg.Client {
  override emit(event: string | symbol, ...details: unknown[]): boolean {
    return (event !== 'error' || this.listenerCount(event) > 0) && super.emit(event, ...details);
  }
}

/** The server has no TLS, the handshake failed, or the login was refused (SQLSTATE class 28), as by pg_hba.conf. */
const mayDependOnTls = ({ message, code = '' }: NodeJS.ErrnoException) =>
  message === NO_TLS_OFFERED || /^28|SSL|TLS|CERT|SIGNATURE|ISSUER|EPROTO/.test(code);

/** The reason that tells the operator most, or both. */
function bothRefusals(first: Error, second: Error): Error {
  if (first.message === NO_TLS_OFFERED || first.message === second.message) return second;
  if (second.message === NO_TLS_OFFERED) return first;
  return Object.assign(first, { message: `${first.message}; and then: ${second.message}` });
}

type Connected = (error: Error | undefined, client: pg.PoolClient | undefined, release: () => void) => void;

/**
 * For `sslmode=prefer` and `allow`, which the driver lacks. One of its clients cannot connect twice, so the client that
 * is refused turns the pool to the other choice, and the pool asks for a new client.
 */
function poolWithFallback(config: pg.PoolConfig, [first, second]: TlsChoices): pg.Pool {
  let secondUntil = 0;

  class Client extends QuietClient {
    constructor(options?: pg.ClientConfig) {
      const isSecond = performance.now() < secondUntil;
      super({ ...options, ssl: isSecond ? second : first });
      const turn = (error: Error) => {
        if (mayDependOnTls(error)) secondUntil = isSecond ? 0 : performance.now() + REMEMBER_MS;
      };
      this.connection.once('error', turn).once('errorMessage', turn);
      this.once('connect', () => this.connection.off('error', turn).off('errorMessage', turn));
    }
  }

  class Pool extends pg.Pool {
    override connect(): Promise<pg.PoolClient>;
    override connect(callback: Connected): void;
    override connect(callback?: Connected): Promise<pg.PoolClient> | void {
      const connecting = super.connect().catch((refusal: Error) => {
        if (!mayDependOnTls(refusal)) throw refusal;
        return super.connect().catch((again: Error) => Promise.reject(bothRefusals(refusal, again)));
      });
      if (!callback) return connecting;
      connecting.then(
        (client) => callback(undefined, client, client.release),
        (error: Error) => callback(error, undefined, () => {}),
      );
    }
  }

  return new Pool({ ...config, Client });
}

/** Every connection to PostgreSQL comes from here, with the URL's TLS, and with Mailslot's schema as its search path. */
export function openPool(databaseUrl: string, options: pg.PoolConfig): pg.Pool {
  const { driver, tls, schema } = readDatabaseUrl(databaseUrl);
  const config: pg.PoolConfig = {
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    // The system would wait two hours before it asks whether a server that fell silent is still there.
    keepAliveInitialDelayMillis: 10_000,
    ...options,
    ...driver,
    async onConnect(client) {
      await enterOwnSchema(client, schema);
      await options.onConnect?.(client);
    },
  };
  return tls.length > 1 ? poolWithFallback(config, tls) : new pg.Pool({ ...config, ssl: tls[0], Client: QuietClient });
}
