import { notFound } from '@/lib/contracts/errors';
import { db, type Transaction } from '@/lib/infra/db';
import { opensAddress } from '@/lib/mail/routing/judge-recipient';
import { currentSnapshot } from './snapshot';
import { presentRoute } from './present-route';

export async function findRoute(tx: Transaction, id: string) {
  const row = await tx.route.findUnique({ where: { id } });
  if (!row) throw notFound('route');
  return presentRoute(row);
}

export async function getRoute(id: string) {
  const [route, { table }] = await Promise.all([findRoute(db(), id), currentSnapshot()]);
  // Read as an address, the pattern's "*" is a character that only another wildcard fits.
  const coveredByAnother = table
    .routesFor(route.recipient.replace('@*.', '@**.'))
    .some((other) => other.id !== id && opensAddress(other));
  return { ...route, bouncesIfDeleted: opensAddress(route) && !coveredByAnother };
}
