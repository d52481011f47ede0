import { findDueDeliveries } from '@/lib/services/deliveries/due-deliveries';
import type { HeldDelivery } from './attempt-delivery';

const POLL_INTERVAL_MS = 100;
const FETCH_SIZE = 400;
const LOW = 200;
const FULL = 2000;
/** Past this, a delivery's message is read again when its turn comes. */
const MAX_BYTES_AT_HAND = 24 * 1024 * 1024;

const BYTES_A_HEADER_FIELD = 100;

function sizeAtHand({ bytes, content }: HeldDelivery['atHand'] = {}): number {
  const { text = '', html = '', replyText = '', headers = [] } = content ?? {};
  return headers.reduce(
    (size, { name, value }) => size + name.length + value.length + BYTES_A_HEADER_FIELD,
    (bytes?.length ?? 0) + text.length + html.length + replyText.length,
  );
}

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
  /** By delivery, from when it is queued until it is released. */
  private readonly bytesAtHand = new Map<string, number>();
  private bytesAtHandInAll = 0;

  constructor(private readonly webhookId: string) {}

  get isEmpty(): boolean {
    return !this.fresh.items.length && !this.bulk.items.length;
  }

  hold(id: string): void {
    this.held.add(id);
  }

  release(id: string): void {
    this.bytesAtHandInAll -= this.bytesAtHand.get(id) ?? 0;
    this.bytesAtHand.delete(id);
    if (this.releasedDuringPoll) this.releasedDuringPoll.push(id);
    else this.held.delete(id);
  }

  /** Queues a held delivery that was just committed, unless older ones wait in the database. */
  offer(delivery: HeldDelivery): void {
    const { items } = this.fresh;
    this.fresh.more ||= items.length >= FULL;
    if (this.fresh.more) return this.release(delivery.id);
    const size = sizeAtHand(delivery.atHand);
    const fits = this.bytesAtHandInAll + size <= MAX_BYTES_AT_HAND;
    items.push(fits ? delivery : { ...delivery, atHand: undefined });
    if (!fits || !size) return;
    this.bytesAtHand.set(delivery.id, size);
    this.bytesAtHandInAll += size;
  }

  /** A bulk replay gets only the room that other deliveries leave. */
  next(): HeldDelivery | undefined {
    return this.fresh.items.shift() ?? this.bulk.items.shift();
  }

  clear(): void {
    this.clearings++;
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
