import pg from 'pg';
import { claimCluster } from '@/cli/postgres/cluster';
import { createIfMissing } from '@/cli/postgres/create';
import { serverPart } from '@/cli/postgres/server';
import { startWatchdog } from '@/cli/postgres/watchdog';
import { Supervised } from '@/cli/supervisor/supervise';
import { removeFolder, temporaryFolder } from './processes';

export type TestDatabase = Awaited<ReturnType<typeof startDatabase>>;

/** Runs SQL on a connection of its own, which no restart of the server can have broken, and gives the rows. */
export async function runSql<Row = any>(connectionString: string, text: string, params?: unknown[]): Promise<Row[]> {
  const client = new pg.Client({ connectionString }).on('error', () => {});
  await client.connect();
  const { rows } = await client.query(text, params).finally(() => client.end());
  return rows;
}

/** An empty PostgreSQL with no Mailslot on it, for DATABASE_URL. */
export async function startDatabase() {
  const folder = temporaryFolder();
  const cluster = await claimCluster(folder);
  await createIfMissing(cluster);
  const watchdog = startWatchdog();
  const server = new Supervised(serverPart(cluster, watchdog));
  await server.started;
  let created = 0;
  return {
    url: cluster.url,
    sql: <Row = any>(text: string, params?: unknown[]) => runSql<Row>(cluster.url, text, params),
    /** Creates one more database on this server, and gives its URL. */
    async create(options = '') {
      const name = `test_${++created}`;
      await runSql(cluster.url, `CREATE DATABASE ${name} ${options}`);
      return cluster.url.replace('/postgres?', `/${name}?`);
    },
    async stop() {
      await server.stop();
      watchdog.lifeline.end();
      removeFolder(folder);
    },
  };
}
