import { isoOrNull } from '@/lib/contracts/iso';
import { db } from '@/lib/infra/db';
import { findNextDue } from '@/lib/services/deliveries/due-deliveries';

export async function readBacklog() {
  const [[counts], due] = await Promise.all([
    db().$queryRaw<{ processing: number; pending: number; failed: number }[]>`
      SELECT (SELECT count(*) FROM intake)::int AS processing,
        (SELECT count(*) FROM delivery WHERE status = 'pending')::int AS pending,
        (SELECT count(*) FROM delivery WHERE status = 'failed' AND resolved_at IS NULL)::int AS failed`,
    findNextDue(),
  ]);
  const [oldest] = due
    .map(({ dueAt }) => dueAt)
    .filter((dueAt) => dueAt < new Date())
    .sort((a, b) => a.getTime() - b.getTime());
  return { processing: 0, pending: 0, failed: 0, ...counts, oldestOverdueAt: isoOrNull(oldest) };
}
