import { notFound } from '@/lib/contracts/errors';
import { db, type Transaction } from '@/lib/infra/db';
import { bouncesWithout } from '@/lib/mail/routing/route-effects';
import { currentSnapshot } from './snapshot';
import { presentRoute } from './present-route';

export async function findRoute(tx: Transaction, id: string) {
  const row = await tx.route.findUnique({ where: { id } });
  if (!row) throw notFound('route');
  return presentRoute(row);
}

export async function getRoute(id: string) {
  const [route, { routes }] = await Promise.all([findRoute(db(), id), currentSnapshot()]);
  return {
    ...route,
    bouncesIfDeleted: bouncesWithout(
      route,
      routes.filter((other) => other.id !== id),
    ),
  };
}
