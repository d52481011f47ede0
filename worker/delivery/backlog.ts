import { findDueDeliveries } from '@/lib/services/deliveries/due-deliveries';
import type { HeldDelivery } from './attempt-delivery';

const POLL_INTERVAL_MS = 100;
const FETCH_SIZE = 400;
const LOW = 200;
const FULL = 2000;
/** Of messages that are still in memory from their arrival. Past this, they are read again if the format needs them. */
const MAX_QUEUED_BYTES = 16 * 1024 * 1024;

interface Queue {
  ofBulkReplays: boolean;
  items: HeldDelivery[];
  /** The database has more that are due. */
  more: boolean;
}

/**
 * The part of one webhook's due deliveries that is in memory. Rows are not claimed in the database: the lease keeps
 * other workers away, and `held` keeps this one from taking a delivery that it already has.
 */
export class Backlog {
  /** Ids that are about to be committed, queued, being sent or being recorded. */
  private readonly held = new Set<string>();
  /** A running poll may have seen these as still pending, so they stay held until it ends. */
  private releasedDuringPoll?: string[];
  private readonly fresh: Queue = { ofBulkReplays: false, items: [], more: false };
  private readonly bulk: Queue = { ofBulkReplays: true, items: [], more: false };
  private nextPollAt = 0;
  private clearings = 0;
  private queuedBytes = 0;

  constructor(private readonly webhookId: string) {}

  get isEmpty(): boolean {
    return !this.fresh.items.length && !this.bulk.items.length;
  }

  hold(id: string): void {
    this.held.add(id);
  }

  release(id: string): void {
    if (this.releasedDuringPoll) this.releasedDuringPoll.push(id);
    else this.held.delete(id);
  }

  /** Queues a held delivery that was just committed, unless older ones wait in the database. */
  offer(delivery: HeldDelivery): void {
    const { items } = this.fresh;
    this.fresh.more ||= items.length >= FULL;
    if (this.fresh.more) return this.release(delivery.id);
    const bytes = delivery.email.sizeBytes + this.queuedBytes <= MAX_QUEUED_BYTES ? delivery.bytes : undefined;
    this.queuedBytes += bytes?.length ?? 0;
    items.push(bytes ? delivery : { ...delivery, bytes });
  }

  /** A bulk replay gets only the room that other deliveries leave. */
  next(): HeldDelivery | undefined {
    const delivery = this.fresh.items.shift() ?? this.bulk.items.shift();
    this.queuedBytes -= delivery?.bytes?.length ?? 0;
    return delivery;
  }

  clear(): void {
    this.clearings++;
    this.queuedBytes = 0;
    for (const queue of [this.fresh, this.bulk]) {
      for (const { id } of queue.items.splice(0)) this.release(id);
      queue.more = false;
    }
    this.pollSoon();
  }

  pollSoon(): void {
    this.nextPollAt = 0;
  }

  /** Gives a promise only when it starts a poll. */
  pollIfDue(): Promise<void> | undefined {
    if (this.releasedDuringPoll) return undefined;
    const timeHasCome = performance.now() >= this.nextPollAt;
    const wanting = [this.fresh, this.bulk].filter(({ items, more }) =>
      more ? items.length < LOW : timeHasCome && items.length < FULL,
    );
    if (!wanting.length) return undefined;
    if (timeHasCome) this.nextPollAt = performance.now() + POLL_INTERVAL_MS;
    return this.poll(wanting);
  }

  private async poll(queues: Queue[]): Promise<void> {
    const released: string[] = (this.releasedDuringPoll = []);
    const { clearings } = this;
    try {
      for (const queue of queues) {
        const due = await findDueDeliveries(this.webhookId, queue.ofBulkReplays, [...this.held], FETCH_SIZE);
        if (this.clearings !== clearings) return;
        queue.more = due.length === FETCH_SIZE;
        for (const delivery of due.filter(({ id }) => !this.held.has(id))) {
          this.hold(delivery.id);
          queue.items.push(delivery);
        }
      }
    } finally {
      this.releasedDuringPoll = undefined;
      for (const id of released) this.release(id);
    }
  }
}
