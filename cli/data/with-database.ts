import fs from 'node:fs';
import path from 'node:path';
import { claimCluster } from '@/cli/postgres/cluster';
import { createIfMissing } from '@/cli/postgres/create';
import { serverPart } from '@/cli/postgres/server';
import { startWatchdog } from '@/cli/postgres/watchdog';
import { Supervised } from '@/cli/supervisor/supervise';
import { config } from '@/lib/infra/config';
import { privateDatabase } from '@/lib/infra/config/data-folder';
import { closeDatabase } from '@/lib/infra/db';
import { withConnection } from '@/lib/infra/db/connection';

/** Gives the error if the database cannot run this. */
const failureOf = (statement: string) =>
  withConnection(config().databaseUrl, (client) => client.query(statement)).then(
    () => undefined,
    (error: Error) => error,
  );

async function startPrivateDatabase(): Promise<() => Promise<void>> {
  const cluster = await claimCluster(config().dataDir);
  await createIfMissing(cluster);
  const watchdog = startWatchdog();
  const server = new Supervised(serverPart(cluster, watchdog));
  const stop = () => server.stop().then(() => void watchdog.lifeline.end());
  await server.started.catch((error: unknown) => stop().then(() => Promise.reject(error)));
  return stop;
}

/** Runs an action on the database. The private one is started for that time, unless Mailslot is running. */
export async function withDatabase<T>(expected: 'installed' | 'any', action: () => Promise<T>): Promise<T> {
  const { dataDir, privateDatabase: isPrivate } = config();
  const nothingAt = (place: string) =>
    new Error(`${place} has no installation: give this command Mailslot's settings.`);
  if (isPrivate && expected === 'installed' && !fs.existsSync(path.join(privateDatabase(dataDir).home, 'data')))
    throw nothingAt(dataDir);
  const failure = await failureOf('SELECT');
  if (failure && !isPrivate) throw failure;

  const stop = failure ? await startPrivateDatabase() : undefined;
  try {
    if (expected === 'installed' && (await failureOf('SELECT FROM installation'))) throw nothingAt('The database');
    return await action();
  } finally {
    await closeDatabase();
    await stop?.();
  }
}
