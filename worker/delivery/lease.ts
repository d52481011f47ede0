import type { LeaseRecord } from '@/lib/services/deliveries/webhook-lease';

/** Early enough that several renewals can be slow before the lease runs out. */
const RENEW_AFTER_SHARE = 1 / 5;

/** This worker's right to send to one webhook, which lasts `durationMs` from each renewal. */
export class Lease {
  /** When the database was last asked, and said yes. Its answer may be late, so that is the safe time to count from. */
  private confirmedAt?: number;

  constructor(
    private readonly record: LeaseRecord,
    private readonly durationMs: number,
  ) {}

  get isHeld(): boolean {
    return this.confirmedAt !== undefined;
  }

  /** False when the lease must be renewed before anything more is sent. */
  get isFresh(): boolean {
    return performance.now() - (this.confirmedAt ?? -Infinity) <= this.durationMs * RENEW_AFTER_SHARE;
  }

  /** Takes the lease, or renews it while it is held. After a refusal or an error it is not held. */
  async confirm(): Promise<boolean> {
    const askedAt = performance.now();
    let isOurs = false;
    try {
      isOurs = await (this.isHeld ? this.record.renew() : this.record.take());
    } finally {
      this.confirmedAt = isOurs ? askedAt : undefined;
    }
    return isOurs;
  }

  /** Stops counting on the lease, without telling the database. */
  forget(): void {
    this.confirmedAt = undefined;
  }

  async release(): Promise<void> {
    this.forget();
    await this.record.release();
  }
}
