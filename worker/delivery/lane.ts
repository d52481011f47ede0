import { setTimeout as sleep } from 'node:timers/promises';
import { log } from '@/lib/infra/log';
import { enqueue } from '@/lib/infra/queue';
import { findNextDue } from '@/lib/services/deliveries/due-deliveries';
import { LEASE_SECONDS, releaseLease, renewLease, takeLease } from '@/lib/services/deliveries/webhook-lease';
import { currentSnapshot } from '@/lib/services/routes/snapshot';
import type { Endpoint } from '@/lib/services/routes/endpoint';
import type { ThreadPools } from '@/worker/processing/thread-pools';
import { attemptDelivery, recordUntilDone, type HeldDelivery } from './attempt-delivery';
import { Backlog } from './backlog';

const TICK_MS = 50;
/** An idle lane keeps its lease this long, as more mail is likely. */
const LINGER_MS = 1000;
const RENEW_AFTER_MS = (LEASE_SECONDS * 1000) / 5;
const ASK_AGAIN_MS = 250;
const UNREADABLE_PAUSE_MS = 5000;
/** What is sent but not on record takes memory, and would be sent again after a crash. */
const MAX_UNRECORDED = 1000;
/** Timers are late by a few milliseconds, which a rate limit may make up for. */
const RATE_SLACK_MS = 10;

/** Sends to one webhook while this worker has its lease. Lanes share nothing that a slow receiver could use up. */
export class Lane {
  private readonly backlog: Backlog;
  private running?: Promise<void>;
  private wanted = false;
  private leased = false;
  private stopping = false;
  private inFlight = 0;
  /** In flight, or not on record yet. */
  private unfinished = 0;
  private nextSlotAt = 0;
  private lastSentAt = 0;
  private nudge = () => {};

  constructor(
    private readonly webhookId: string,
    private readonly workerId: string,
    private readonly threads: ThreadPools,
  ) {
    this.backlog = new Backlog(webhookId);
  }

  /** Something may be due. */
  wake(): void {
    this.backlog.pollSoon();
    this.start();
    this.nudge();
  }

  /** Call this before a delivery's commit, and `arrived` after it. */
  expect(id: string): void {
    this.backlog.hold(id);
    this.start();
  }

  arrived(delivery: HeldDelivery, committed: boolean): void {
    if (committed && this.leased) {
      this.backlog.offer(delivery);
      this.nudge();
    } else {
      this.backlog.release(delivery.id);
      this.wake();
    }
  }

  /** Finishes and records what is in flight, and leaves the rest to the next worker. */
  async stop(): Promise<void> {
    this.stopping = true;
    await this.running;
    while (this.unfinished) await sleep(TICK_MS);
  }

  private start(): void {
    if (this.leased || this.stopping) return;
    this.wanted = true;
    this.running ??= this.run();
  }

  private async run(): Promise<void> {
    while (this.wanted && !this.stopping) {
      this.wanted = false;
      try {
        const askedAt = performance.now();
        // The worker that has the lease polls, so it finds what this one has committed.
        if (await takeLease(this.webhookId, this.workerId)) await this.serveAndRelease(askedAt);
        else await sleep(ASK_AGAIN_MS);
      } catch (err) {
        this.complain(err);
        await sleep(ASK_AGAIN_MS * 4);
      }
    }
    this.running = undefined;
  }

  private async serveAndRelease(leasedAt: number): Promise<void> {
    const ticker = setInterval(() => this.nudge(), TICK_MS);
    this.leased = true;
    this.wanted = false;
    try {
      await this.serve(leasedAt);
    } finally {
      this.leased = false;
      clearInterval(ticker);
      this.backlog.clear();
    }
    await releaseLease(this.webhookId, this.workerId);
    for (const { dueAt, deleted } of await findNextDue(this.webhookId))
      if (!deleted) enqueue({ kind: 'deliver', webhookId: this.webhookId }, dueAt);
  }

  private async serve(leasedAt: number): Promise<void> {
    let renewedAt = leasedAt;
    let busyAt = leasedAt;
    let deletions: number | undefined;
    for (;;) {
      const nudged = new Promise<void>((resolve) => (this.nudge = resolve));
      const { endpoints, deletionCount } = await currentSnapshot();
      const now = performance.now();
      if (now - renewedAt > RENEW_AFTER_MS) {
        if (!(await renewLease(this.webhookId, this.workerId))) return;
        renewedAt = now;
        continue;
      }

      const endpoint = endpoints.get(this.webhookId);
      const sending = endpoint && !endpoint.paused && !this.stopping;
      if (!sending || deletionCount !== (deletions ?? deletionCount)) this.backlog.clear();
      deletions = deletionCount;
      if (sending) {
        this.send(endpoint, now);
        void this.backlog.pollIfDue()?.then(
          () => this.nudge(),
          (err: unknown) => (this.complain(err), this.backlog.clear()),
        );
      }

      // While the rate limit's wait lasts, another worker must not start afresh.
      if (this.unfinished || !this.backlog.isEmpty || (sending && this.nextSlotAt > now)) busyAt = now;
      else if (this.stopping || now - busyAt > LINGER_MS) return;
      await nudged;
    }
  }

  private send(endpoint: Endpoint, now: number): void {
    const gapMs = endpoint.ratePerSecond ? 1000 / endpoint.ratePerSecond : 0;
    // A raised limit holds at once.
    this.nextSlotAt = Math.min(this.nextSlotAt, this.lastSentAt + gapMs);
    while (this.inFlight < endpoint.maxInFlight && this.nextSlotAt <= now) {
      if (this.unfinished - this.inFlight >= MAX_UNRECORDED) return;
      const delivery = this.backlog.next();
      if (!delivery) return;
      this.nextSlotAt = Math.max(this.nextSlotAt, now - RATE_SLACK_MS) + gapMs;
      this.lastSentAt = now;
      if (this.nextSlotAt > now && gapMs < TICK_MS * 20)
        setTimeout(() => this.nudge(), Math.ceil(this.nextSlotAt - now) + 1);
      void this.deliver(delivery, endpoint);
    }
  }

  private async deliver(delivery: HeldDelivery, endpoint: Endpoint): Promise<void> {
    this.inFlight++;
    this.unfinished++;
    const record = await attemptDelivery(delivery, endpoint, this.threads);
    this.inFlight--;
    this.nudge();
    if (record) await recordUntilDone(record);
    this.unfinished--;
    if (!record) await sleep(UNREADABLE_PAUSE_MS);
    this.backlog.release(delivery.id);
    if (record?.nextAttemptAt && record.nextAttemptAt <= new Date()) this.wake();
  }

  private complain(err: unknown): void {
    log().warn({ err, webhookId: this.webhookId }, 'Deliveries wait for the database');
  }
}
