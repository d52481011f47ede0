import { notFound } from '@/lib/contracts/errors';
import { db } from '@/lib/infra/db';
import { accessTo, findEventEmail } from '@/lib/services/emails/event-email';
import { presentAttempt } from './present-attempt';
import { readDelivery } from './read-deliveries';

export async function getDelivery(id: string) {
  const delivery = await readDelivery(id);
  const [email, rows] = await Promise.all([
    findEventEmail(delivery.emailId),
    db().attempt.findMany({
      where: { deliveryId: id, number: { lte: delivery.attemptCount } },
      orderBy: { number: 'asc' },
    }),
  ]);
  if (!email) throw notFound('delivery');

  const event = { ...delivery, routeId: delivery.route?.id ?? null, routeName: delivery.route?.name ?? null, email };
  const access = accessTo(email);
  const attempts = [];
  for (const row of rows) attempts.push(await presentAttempt(row, event, access));
  return { ...delivery, attempts };
}
