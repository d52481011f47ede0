import { notFound } from '@/lib/contracts/errors';
import type { Paging } from '@/lib/contracts/fields';
import { isoOrNull } from '@/lib/contracts/iso';
import { webhook as webhookSchema, type Webhook } from '@/lib/contracts/webhooks';
import { db, type Prisma } from '@/lib/infra/db';
import { newestFirst, toPage } from '@/lib/services/paging';
import { causeOf } from '@/lib/webhook/cause';
import type { Outcome } from '@/lib/webhook/outcome';

const countOpenDeliveries = (ids: string[]) => db().$queryRaw<{ id: string; status: string; count: number }[]>`
  SELECT webhook_id AS id, 'pending' AS status, count(*)::int FROM delivery WHERE status = 'pending' AND webhook_id = ANY(${ids}) GROUP BY 1
  UNION ALL
  SELECT webhook_id, 'failed', count(*)::int FROM delivery WHERE status = 'failed' AND resolved_at IS NULL AND webhook_id = ANY(${ids}) GROUP BY 1`;

async function readWebhooks(query: Pick<Prisma.WebhookFindManyArgs, 'where' | 'orderBy' | 'take'>): Promise<Webhook[]> {
  const rows = await db().webhook.findMany({
    ...query,
    where: { ...query.where, deletedAt: null },
    include: { state: true },
  });
  const counts = await countOpenDeliveries(rows.map(({ id }) => id));

  return rows.map(({ state, ...row }) => {
    const count = (status: string) =>
      counts.find((found) => found.id === row.id && found.status === status)?.count ?? 0;
    const overlaps = row.previousSecretUntil && row.previousSecretUntil > new Date();
    // The schema lets only its own fields through, which leaves the secrets behind.
    return webhookSchema.parse({
      ...row,
      hasCredentials: row.credentials !== null,
      previousSecretUntil: overlaps ? isoOrNull(row.previousSecretUntil) : null,
      createdAt: row.createdAt.toISOString(),
      updatedAt: row.updatedAt.toISOString(),
      health: {
        status: row.paused ? 'paused' : state?.failingSince ? 'failing' : state?.lastSuccessAt ? 'healthy' : 'new',
        lastSuccessAt: isoOrNull(state?.lastSuccessAt),
        lastFailureAt: isoOrNull(state?.lastFailureAt),
        failingSince: isoOrNull(state?.failingSince),
        cause: state?.failingSince ? causeOf(state.lastFailure as Outcome) : null,
        pending: count('pending'),
        failed: count('failed'),
      },
    });
  });
}

export const listWebhooks = async (query: Paging) => toPage(await readWebhooks(newestFirst(query)), query);

export async function getWebhook(id: string): Promise<Webhook> {
  const [webhook] = await readWebhooks({ where: { id } });
  if (!webhook) throw notFound('webhook');
  return webhook;
}
