import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { log, logEmail } from '@/lib/infra/log';
import type { EmailContent } from '@/lib/mail/digest';
import type { DueDelivery } from '@/lib/services/deliveries/due-deliveries';
import { concludeAttempt, recordAttempt, type AttemptRecord } from '@/lib/services/deliveries/record-attempt';
import { sendAttempt, unsentAttempt } from '@/lib/services/deliveries/send-attempt';
import type { Endpoint } from '@/lib/services/routes/endpoint';
import { causeOf } from '@/lib/webhook/cause';
import { openSource, type MessageSource } from '@/worker/processing/message-source';
import { sourceOf } from '@/worker/processing/source-of';
import type { ThreadPools } from '@/worker/processing/thread-pools';

/** A store that is away is our fault, and spends no attempt. After this long, it is time that someone sees it. */
const STORE_PATIENCE_MS = 3_600_000;
const RECORD_RETRY_MS = 1000;

/** By delivery id. Its due time would not do: after a pause or a backlog, that is long past at the first try. */
const unreadableSince = new LRUCache<string, number>({ max: 10_000 });

export interface HeldDelivery extends DueDelivery {
  /** What is still in memory from processing, and so need not be read again. */
  atHand?: { bytes?: Buffer; content?: EmailContent };
}

/** Makes one attempt, and gives its record; or nothing, when it could not be made and should be tried again shortly. */
export async function attemptDelivery(
  delivery: HeldDelivery,
  endpoint: Endpoint,
  threads: ThreadPools,
): Promise<AttemptRecord | undefined> {
  const number = delivery.attemptCount + 1;
  const emailId = delivery.email.id;
  const { bytes, content } = delivery.atHand ?? {};
  let opening: Promise<MessageSource> | undefined;
  const source = () => (opening ??= sourceOf(delivery.email, bytes));

  const access = {
    raw: () => source().then(openSource),
    content: async () => content ?? threads.content(await source()),
    isInMemory: bytes !== undefined,
  };
  const attempt = await sendAttempt(endpoint, delivery, number, access).catch((err: unknown) => {
    log().error({ err, emailId, deliveryId: delivery.id }, 'The stored message could not be read');
    const since = Math.max(unreadableSince.get(delivery.id) ?? Date.now(), delivery.dueAt.getTime());
    unreadableSince.set(delivery.id, since);
    return Date.now() - since > STORE_PATIENCE_MS ? unsentAttempt(endpoint, number) : undefined;
  });
  if (!attempt) return undefined;

  const record = concludeAttempt(delivery, endpoint, attempt);
  const { status, outcome } = record;
  const fields = { webhookId: endpoint.id, attempt: number };
  if (status === 'delivered') logEmail('info', 'Delivered', emailId, fields);
  else logEmail('warn', 'An attempt failed', emailId, { ...fields, cause: causeOf(outcome).code, status });
  return record;
}

/** Keeps trying through an outage of the database: a success that is not on record would be sent again. */
export async function recordUntilDone(record: AttemptRecord): Promise<void> {
  for (let tries = 0; ; tries++) {
    try {
      return await recordAttempt(record);
    } catch (err) {
      if (!tries) log().warn({ err, deliveryId: record.id }, 'An attempt could not be recorded yet');
      await sleep(RECORD_RETRY_MS);
    }
  }
}
