import { notFound } from '@/lib/contracts/errors';
import type { Paging } from '@/lib/contracts/fields';
import { isoOrNull } from '@/lib/contracts/iso';
import type { BulkReplay } from '@/lib/contracts/replays';
import { db, type Prisma } from '@/lib/infra/db';
import { newestFirst, toPage } from '@/lib/services/paging';

async function readBulkReplays(query: Prisma.BulkReplayFindManyArgs): Promise<BulkReplay[]> {
  const rows = await db().bulkReplay.findMany(query);
  const counts = await db().delivery.groupBy({
    by: ['bulkReplayId', 'status'],
    where: { bulkReplayId: { in: rows.map(({ id }) => id) } },
    _count: true,
  });
  return rows.map(({ id, count, queued, ratePerSecond, requestedBy, ...row }) => {
    const inStatus = (status: string) =>
      counts.find((found) => found.bulkReplayId === id && found.status === status)?._count ?? 0;
    return {
      ...{ id, count, queued, ratePerSecond, requestedBy },
      status: row.status as BulkReplay['status'],
      origin: row.origin as BulkReplay['origin'],
      filter: row.filter as BulkReplay['filter'],
      pending: inStatus('pending'),
      delivered: inStatus('delivered'),
      failed: inStatus('failed'),
      createdAt: row.createdAt.toISOString(),
      finishedAt: isoOrNull(row.finishedAt),
    };
  });
}

export const listBulkReplays = async (query: Paging) => toPage(await readBulkReplays(newestFirst(query)), query);

export async function getBulkReplay(id: string): Promise<BulkReplay> {
  const [run] = await readBulkReplays({ where: { id } });
  if (!run) throw notFound('bulk replay');
  return run;
}
