import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import type { SignatureResults } from '@/lib/infra/authentication/verify-signatures';
import { batcher } from '@/lib/infra/batcher';
import { log } from '@/lib/infra/log';
import type { EmailContent } from '@/lib/mail/digest';
import { PARSE_TIME_LIMIT_MS } from '@/lib/mail/parse/limits';
import type { Study, StudyRequest } from '@/lib/services/processing/study-message';
import type { ReadTask } from '@/worker/threads/read';
import type { MessageSource } from './message-source';
import { isWaiting, newStoreWait } from './store-wait';

/** Messages in memory share one thread, and get another only while one is held up. Those read from the store have threads of their own. */
const SMALL = { afterMs: 250, max: 3 };
const LARGE = { afterMs: 100, max: Math.min(availableParallelism(), 4) };

const TICK_MS = 250;

function pool(name: string, options: Omit<NonNullable<ConstructorParameters<typeof Piscina>[0]>, 'filename'>) {
  const filename = new URL(`./threads/${name}.js`, import.meta.url).href;
  const resourceLimits = { maxOldGenerationSizeMb: 768, maxYoungGenerationSizeMb: 24 };
  return new Piscina({ filename, idleTimeout: 10_000, recordTiming: false, resourceLimits, ...options }).on(
    'error',
    (err) => log().error({ err }, 'A thread failed'),
  );
}

const isOverLimit = (error: unknown) =>
  error instanceof Error &&
  (error.name === 'AbortError' || ('code' in error && error.code === 'ERR_WORKER_OUT_OF_MEMORY'));

/** The heavy work on messages, off the thread that speaks SMTP. */
export function startThreadPools() {
  // There is a thread for every batch that can run, so the time limit never counts time spent in a queue.
  const readers = pool('read', { minThreads: 1, maxThreads: SMALL.max + LARGE.max });
  // Verifying mostly waits for DNS, so one thread does many at once, and it starts only when signed mail comes.
  const verifier = pool('verify', {
    minThreads: 0,
    maxThreads: 1,
    concurrentTasksPerWorker: 500,
    atomics: 'disabled',
    idleTimeout: 60_000,
  });

  async function run(tasks: ReadTask[]): Promise<(Study | EmailContent)[]> {
    const limit = new AbortController();
    let busyMs = 0;
    // A slow store is no fault of the message, which would lose its body and attachments over it.
    const timer = setInterval(() => {
      if (!isWaiting(tasks[0]?.storeWait) && (busyMs += TICK_MS) >= PARSE_TIME_LIMIT_MS) limit.abort();
    }, TICK_MS);
    return readers.run(tasks, { signal: limit.signal }).finally(() => clearInterval(timer));
  }
  const readSmall = batcher({ run, maxItems: 64, spacingMs: 10, isItemFault: () => true, overlap: SMALL });
  const readLarge = batcher({ run, maxItems: 1, overlap: LARGE });
  const verify = (source: MessageSource): Promise<SignatureResults> => verifier.run(source);
  // Each holds megabytes of its message, and all at once none would end before the last.
  const verifyLarge = batcher({
    run: (sources: MessageSource[]) => Promise.all(sources.map(verify)),
    maxItems: 1,
    overlap: { afterMs: LARGE.afterMs, max: 4 },
  });
  const read = (task: ReadTask) =>
    task.source instanceof Uint8Array ? readSmall(task) : readLarge({ ...task, storeWait: newStoreWait() });

  /** A message that is past the limits of time or memory still has its header read. */
  const readWithinLimits = (task: ReadTask) =>
    read(task).catch((error: unknown) => {
      if (!isOverLimit(error)) throw error;
      return read({ ...task, headersOnly: true });
    });

  return {
    study: (source: MessageSource, study: StudyRequest) => readWithinLimits({ source, study }) as Promise<Study>,
    content: (source: MessageSource) => readWithinLimits({ source }) as Promise<EmailContent>,
    verifySignatures: (source: MessageSource) => (source instanceof Uint8Array ? verify : verifyLarge)(source),
    close: () => Promise.all([readers.destroy(), verifier.destroy()]),
  };
}

export type ThreadPools = ReturnType<typeof startThreadPools>;
