import { Redis } from 'ioredis';
import { config } from '@/lib/infra/config';
import { readBacklog } from '@/lib/services/stats/read-backlog';
import type { Situation } from './database';
import { causeOf, ok, PATIENCE_MS, problem, skipped, warning, type Finding } from './finding';

/** A busy worker is seconds behind, never this. */
const OVERDUE_MINUTES = 5;

async function checkRedis(url: string): Promise<Finding> {
  const redis = new Redis(url, {
    lazyConnect: true,
    retryStrategy: () => null,
    connectTimeout: PATIENCE_MS,
    commandTimeout: PATIENCE_MS,
  });
  // The rejection says only that the connection closed.
  let cause: unknown;
  redis.on('error', (error) => (cause ??= error));
  try {
    await redis.connect();
    const policy = /^maxmemory_policy:(\S+)/m.exec(await redis.info('memory'))?.[1] ?? 'noeviction';
    if (policy === 'noeviction') return ok('Redis answers.');
    return warning(`Redis may evict jobs (${policy}), which delays mail.`, 'Set its maxmemory-policy to noeviction.');
  } catch (error) {
    const fix = 'Start it, correct REDIS_URL, or unset that to queue in PostgreSQL.';
    return problem(`Redis cannot be used: ${causeOf(cause ?? error)}.`, fix);
  } finally {
    redis.disconnect();
  }
}

async function checkWork({ database, workerRunning }: Situation): Promise<Finding> {
  if (database !== 'ready') return skipped('The backlog can be read once Mailslot runs.');
  const { processing, pending, oldestOverdueAt } = await readBacklog();
  const backlog = `Emails to process: ${processing}. Deliveries pending: ${pending}.`;
  if (!workerRunning) return warning(`No worker is running. ${backlog}`, 'Run "mailslot start" or "mailslot worker".');
  const minutes = oldestOverdueAt ? Math.floor((Date.now() - Date.parse(oldestOverdueAt)) / 60_000) : 0;
  if (minutes < OVERDUE_MINUTES) return ok(`A worker is running. ${backlog}`);
  const fix = "Look for a slow receiver in the dashboard, or raise its webhook's maxInFlight or ratePerSecond.";
  return warning(`A delivery is ${minutes} minutes overdue. ${backlog}`, fix);
}

export async function checkQueue(situation: Situation): Promise<Finding[]> {
  const { redisUrl } = config();
  return Promise.all([redisUrl ? checkRedis(redisUrl) : ok('It is kept in PostgreSQL.'), checkWork(situation)]);
}
