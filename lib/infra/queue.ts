import { createPostgresBackend, DEFAULT_SCHEMA, Queue, runMigrations, Worker } from 'bullmq';
import { config } from './config';
import { log } from './log';
import { createPool } from './db/pool';
import { singleton } from './singleton';

/** A job only points at rows. If it is lost, the sweep finds the same work a moment later. */
type Job = { kind: 'process' } | { kind: 'deliver'; webhookId: string } | { kind: 'replay'; bulkReplayId: string };

const NAME = 'mailslot';
const CONCURRENCY = 4;
const CLOSE_PATIENCE_MS = 1000;
/** On Redis, `add` hangs for as long as an outage lasts. */
const MAX_UNANSWERED = 200;

/** BullMQ leaves a pool that it was given open, and counts on its search path. */
function backend() {
  const { redisUrl: url } = config();
  if (url) return { options: { connection: { url, maxRetriesPerRequest: null } } };
  const pool = createPool(3, [`search_path = ${DEFAULT_SCHEMA}`]);
  return { options: { connection: pool }, pool };
}

let lastComplaintAt = 0;
function complain(err: unknown): void {
  if (Date.now() - lastComplaintAt < 10_000) return;
  lastComplaintAt = Date.now();
  log().warn({ err }, 'The queue is not answering; the sweep carries the work meanwhile');
}

const queue = singleton('queue', () => {
  const { options, pool } = backend();
  const opened = pool ? new Queue(NAME, options, createPostgresBackend) : new Queue(NAME, options);
  opened.on('error', complain);
  return { opened, pool, unanswered: new Set<Promise<unknown>>() };
});

/** Never waits and never fails. Jobs for the same work at the same time are one. */
export function enqueue(job: Job, at?: Date): void {
  const { opened, unanswered } = queue();
  if (unanswered.size >= MAX_UNANSWERED) return;
  const timing = at && {
    delay: Math.max(0, at.getTime() - Date.now()),
    jobId: [...Object.values(job), at.getTime()].join('-'),
  };
  const adding: Promise<unknown> = opened
    .add(job.kind, job, { removeOnComplete: true, removeOnFail: true, ...timing })
    .catch((error: unknown) => {
      complain(error);
      // A queue whose first connection failed stays broken.
      if (queue().opened === opened) void closeQueue();
    })
    .finally(() => unanswered.delete(adding));
  unanswered.add(adding);
}

/** Closing, too, can hang while the server is away. */
const withoutHanging = (closing: Promise<unknown>) =>
  new Promise<void>((resolve) => {
    const patience = setTimeout(resolve, CLOSE_PATIENCE_MS);
    void closing.catch(complain).finally(() => (clearTimeout(patience), resolve()));
  });

export function consumeJobs(handle: (job: Job) => Promise<void> | void): { close(): Promise<void> } {
  const { options, pool } = backend();
  const processor = async ({ data }: { data: Job }) => handle(data);
  const worker = pool
    ? new Worker(NAME, processor, { ...options, concurrency: CONCURRENCY }, createPostgresBackend)
    : new Worker(NAME, processor, { ...options, concurrency: CONCURRENCY });
  worker.on('error', complain);
  worker.on('failed', (job: { data: Job } | undefined, err: Error) =>
    log().warn({ err, job: job?.data }, 'A job failed'),
  );
  return { close: () => withoutHanging(worker.close().finally(() => pool?.end())) };
}

export async function closeQueue(): Promise<void> {
  const taken = queue.take();
  if (taken)
    await withoutHanging(
      Promise.all(taken.unanswered)
        .then(() => taken.opened.close())
        .finally(() => taken.pool?.end()),
    );
}

export async function migrateQueue(): Promise<void> {
  if (config().redisUrl) return;
  const pool = createPool(1);
  const client = await pool.connect();
  await runMigrations(client).finally(() => (client.release(), pool.end()));
}
