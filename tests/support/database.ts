import pg from 'pg';
import { claimCluster } from '@/cli/postgres/cluster';
import { createIfMissing } from '@/cli/postgres/create';
import { signal } from '@/cli/postgres/leftovers';
import { serverPart } from '@/cli/postgres/server';
import { startWatchdog } from '@/cli/postgres/watchdog';
import { Supervised } from '@/cli/supervisor/supervise';
import { removeFolder, temporaryFolder } from './processes';
import { sleep } from './until';

export type TestDatabase = Awaited<ReturnType<typeof startDatabase>>;

/** Runs SQL on a connection of its own, which no restart of the server can have broken, and gives the rows. */
export async function runSql<Row = any>(connectionString: string, text: string, params?: unknown[]): Promise<Row[]> {
  const client = new pg.Client({ connectionString }).on('error', () => {});
  await client.connect();
  const { rows } = await client.query(text, params).finally(() => client.end());
  return rows;
}

/** An empty PostgreSQL with no Mailslot on it, for DATABASE_URL. It is started again whenever it ends. */
export async function startDatabase(folder = temporaryFolder()) {
  const cluster = await claimCluster(folder);
  await createIfMissing(cluster);
  const watchdog = startWatchdog();
  const part = serverPart(cluster, watchdog);
  let downtime: Promise<unknown> = Promise.resolve();
  let postmaster = 0;
  const server = new Supervised({
    ...part,
    async launch() {
      await downtime;
      const launched = await part.launch();
      postmaster = launched.child.pid!;
      return launched;
    },
  });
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
    /** Ends all its processes with SIGKILL, and lets it start again after `ms`. */
    async kill(ms = 0) {
      const children = await runSql(cluster.url, 'SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()');
      downtime = sleep(ms);
      for (const pid of [postmaster, ...children.map(({ pid }) => pid)]) signal(pid, 'SIGKILL');
      await downtime;
    },
    async stop() {
      await server.stop();
      watchdog.lifeline.end();
      removeFolder(folder);
    },
  };
}
