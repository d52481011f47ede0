/** Timers are late by a few milliseconds, which the next request may make up for. */
const SLACK_MS = 10;

/** Spaces requests evenly. The rate is given at each call, since a person may change it at any time; null is no limit. */
export class RateGate {
  /** The time that the last request was meant for. */
  private lastSlotAt = -Infinity;

  /** Zero when a request may start now. */
  waitMs(perSecond: number | null): number {
    return Math.max(0, this.nextSlotAt(perSecond) - performance.now());
  }

  /** Counts a request that starts now. */
  pass(perSecond: number | null): void {
    const now = performance.now();
    const slotAt = this.nextSlotAt(perSecond);
    this.lastSlotAt = perSecond && slotAt > -Infinity ? Math.max(slotAt, now - SLACK_MS) : now;
  }

  private nextSlotAt = (perSecond: number | null) => this.lastSlotAt + (perSecond ? 1000 / perSecond : 0);
}
