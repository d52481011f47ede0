import type { Refusal, RefusalQuery, RefusalReason } from '@/lib/contracts/overview';
import { db } from '@/lib/infra/db';
import { containing, newestFirst, toPage } from '@/lib/services/paging';

export async function listRefusals(query: RefusalQuery) {
  const page = newestFirst(query);
  const part = query.q?.replace(/^<|>$/g, '');
  const OR = part ? [{ recipient: containing(part) }, { mailFrom: containing(part) }] : undefined;
  const rows = await db().refusal.findMany({ ...page, where: { ...page.where, OR } });
  return toPage(
    rows.map((row): Refusal => ({ ...row, at: row.at.toISOString(), reason: row.reason as RefusalReason })),
    query,
  );
}
