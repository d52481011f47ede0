import type { Refusal, RefusalQuery, RefusalReason } from '@/lib/contracts/overview';
import { db } from '@/lib/infra/db';
import { spellingsOfPart } from '@/lib/mail/address';
import { containing, newestFirst, toPage } from '@/lib/services/paging';

export async function listRefusals(query: RefusalQuery) {
  const page = newestFirst(query);
  const part = query.q?.replace(/^<|>$/g, '');
  const OR = part
    ? spellingsOfPart(part).flatMap((text) => [{ recipient: containing(text) }, { mailFrom: containing(text) }])
    : undefined;
  const rows = await db().refusal.findMany({ ...page, where: { ...page.where, OR } });
  return toPage(
    rows.map((row): Refusal => ({ ...row, at: row.at.toISOString(), reason: row.reason as RefusalReason })),
    query,
  );
}
