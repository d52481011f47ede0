import { LRUCache } from 'lru-cache';
import type { FormatName } from '@/lib/contracts/webhook-fields';
import type { DueDelivery } from '@/lib/services/deliveries/due-deliveries';
import { mayNeedRegrouping, regroupRecipients } from '@/lib/services/deliveries/regroup-recipients';

/** More emails than a lane holds deliveries. */
const REMEMBERED_EMAILS = 10_000;

/** Fits one lane's deliveries to the format that its webhook has now. The lane prepares one of an email at a time. */
export class Regrouper {
  /** Being sent or recorded. Merging one of these into another would send its recipient twice. */
  readonly busyIds = new Set<string>();
  /** What the lane has in memory of these emails may be out of date, even if the format is changed back. */
  private regroupedEmailIds?: LRUCache<string, true>;

  /** Nothing for a delivery that has become part of another. */
  async fit(delivery: DueDelivery, format: FormatName, emailRecipients: string[]): Promise<DueDelivery | undefined> {
    const { emailId } = delivery;
    if (!this.regroupedEmailIds?.has(emailId) && !mayNeedRegrouping(delivery, format, emailRecipients)) return delivery;
    (this.regroupedEmailIds ??= new LRUCache({ max: REMEMBERED_EMAILS })).set(emailId, true);
    // A copy, since one that is recorded meanwhile may still be read as pending.
    return regroupRecipients(delivery, format, new Set(this.busyIds));
  }
}
