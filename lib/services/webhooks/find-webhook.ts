import { notFound } from '@/lib/contracts/errors';
import type { Transaction } from '@/lib/infra/db';

export async function findWebhook(tx: Transaction, id: string) {
  const row = await tx.webhook.findUnique({ where: { id, deletedAt: null } });
  if (!row) throw notFound('webhook');
  return row;
}
