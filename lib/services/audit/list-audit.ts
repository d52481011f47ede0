import type { AuditEntry, AuditQuery } from '@/lib/contracts/team';
import { db, type Prisma } from '@/lib/infra/db';
import { containing, newestFirst, toPage } from '@/lib/services/paging';

function mentions(word: string): Prisma.AuditEntryWhereInput {
  const text = containing(word);
  return { OR: [{ actor: text }, { action: text }, { summary: text }, { targetId: word.toLowerCase() }] };
}

export async function listAudit(query: AuditQuery) {
  const page = newestFirst(query);
  const words = query.q?.match(/\S+/g) ?? [];
  const rows = await db().auditEntry.findMany({ ...page, where: { ...page.where, AND: words.map(mentions) } });
  const entries: AuditEntry[] = rows.map((row) => ({ ...row, at: row.at.toISOString() }));
  return toPage(entries, query);
}
