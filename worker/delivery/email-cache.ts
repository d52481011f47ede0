import { LRUCache } from 'lru-cache';
import { findProcessedEmail, findProcessedEmails, type ProcessedEmail } from '@/lib/services/emails/processed-email';
import { currentSnapshot } from '@/lib/services/routes/snapshot';

const MAX_BYTES = 24 * 1024 * 1024;
const ENTRY_BYTES = 1000;
/** A longer digest is fetched only when its delivery's turn has come. */
const MAX_PREFETCHED_DIGEST_BYTES = 8 * 1024;

interface Entry {
  email: ProcessedEmail;
  /** The installation's count of deletions, as known before the email was last seen to exist. */
  deletionCount: number;
  /** The look-ups that are expected. It is dropped at the last, which spares the garbage collector moving it. */
  uses: number;
}

/**
 * The emails that this worker is delivering, shared by all their deliveries. After someone has deleted an email, each
 * is looked up once more before it is sent, which is how a queued delivery learns that its email is gone.
 */
export class EmailCache {
  private readonly entries = new LRUCache<string, Entry>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ email: { digestJson, bytes, recipients } }) =>
      ENTRY_BYTES + 2 * (digestJson.length + recipients.join().length) + (bytes?.length ?? 0),
  });

  add(email: ProcessedEmail, deletionCount: number, uses = Infinity): void {
    this.entries.set(email.id, { email, deletionCount, uses });
  }

  /** Nothing when the email is gone. */
  async find(id: string): Promise<ProcessedEmail | undefined> {
    const { deletionCount } = await currentSnapshot();
    const entry = this.entries.get(id);
    const isTrusted = entry?.deletionCount === deletionCount;
    if (!isTrusted || --entry.uses === 0) this.entries.delete(id);
    if (isTrusted) return entry.email;
    const email = await findProcessedEmail(id);
    if (email) this.add(email, deletionCount);
    return email;
  }

  /** One query for a page of deliveries, in place of one for each few. */
  async prefetch(ids: string[]): Promise<void> {
    const missing = ids.filter((id) => !this.entries.has(id));
    if (!missing.length) return;
    const { deletionCount } = await currentSnapshot();
    for (const email of await findProcessedEmails(missing, MAX_PREFETCHED_DIGEST_BYTES)) this.add(email, deletionCount);
  }
}
