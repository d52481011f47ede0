import { notFound } from '@/lib/contracts/errors';
import type { Paging } from '@/lib/contracts/fields';
import { isoOrNull } from '@/lib/contracts/iso';
import { webhook as webhookSchema, type Webhook } from '@/lib/contracts/webhooks';
import { db, type Prisma } from '@/lib/infra/db';
import { countOpenChains, NONE_OPEN } from '@/lib/services/chains';
import { newestFirst, toPage } from '@/lib/services/paging';
import { causeOf } from '@/lib/webhook/cause';
import type { Outcome } from '@/lib/webhook/outcome';

async function readWebhooks(query: Pick<Prisma.WebhookFindManyArgs, 'where' | 'orderBy' | 'take'>): Promise<Webhook[]> {
  const rows = await db().webhook.findMany({
    ...query,
    where: { ...query.where, deletedAt: null },
    include: { state: true },
  });
  const counts = await countOpenChains(
    db(),
    rows.map(({ id }) => id),
  );

  return rows.map(({ state, ...row }) => {
    const isUsed = state?.lastSuccessAt ?? state?.lastFailureAt;
    const overlaps = row.previousSecretUntil && row.previousSecretUntil > new Date();
    // The schema lets only its own fields through, which leaves the secrets behind.
    return webhookSchema.parse({
      ...row,
      hasCredentials: row.credentials !== null,
      previousSecretUntil: overlaps ? isoOrNull(row.previousSecretUntil) : null,
      createdAt: row.createdAt.toISOString(),
      updatedAt: row.updatedAt.toISOString(),
      health: {
        status: row.paused ? 'paused' : state?.failingSince ? 'failing' : isUsed ? 'healthy' : 'new',
        lastSuccessAt: isoOrNull(state?.lastSuccessAt),
        lastFailureAt: isoOrNull(state?.lastFailureAt),
        failingSince: isoOrNull(state?.failingSince),
        cause: state?.failingSince ? causeOf(state.lastFailure as Outcome) : null,
        ...(counts.get(row.id) ?? NONE_OPEN),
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
