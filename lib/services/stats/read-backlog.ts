import { isoOrNull } from '@/lib/contracts/iso';
import { db } from '@/lib/infra/db';
import { countOpenChains } from '@/lib/services/chains';
import { findNextDue } from '@/lib/services/deliveries/due-deliveries';

export async function readBacklog() {
  const [processing, open, due] = await Promise.all([db().intake.count(), countOpenChains(db()), findNextDue()]);
  const [oldest] = due
    .map(({ dueAt }) => dueAt)
    .filter((dueAt) => dueAt < new Date())
    .sort((a, b) => a.getTime() - b.getTime());
  const total = (state: 'pending' | 'failed') => [...open.values()].reduce((sum, counts) => sum + counts[state], 0);
  return { processing, pending: total('pending'), failed: total('failed'), oldestOverdueAt: isoOrNull(oldest) };
}
