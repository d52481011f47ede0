import { db } from '@/lib/infra/db';
import { idFloor } from '@/lib/infra/ids';

export const TIDY_INTERVAL_MS = 5000;
const BUSY_EMAILS = 1000;

/**
 * New entries wait in a list that every search reads, until the commit that fills the list merges it into the index.
 * Under load those large merges are the cheapest. Otherwise merging early keeps searches short and spares one email that wait.
 */
export async function tidySearchIndex(): Promise<void> {
  await db().$executeRaw`
    SELECT gin_clean_pending_list('reading_terms')
    WHERE NOT EXISTS (SELECT FROM email WHERE id >= ${idFloor(Date.now() - TIDY_INTERVAL_MS)} ORDER BY id OFFSET ${BUSY_EMAILS})`;
}
