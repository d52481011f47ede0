import { notFound } from '@/lib/contracts/errors';
import { db } from '@/lib/infra/db';
import { findProcessedEmail } from '@/lib/services/emails/processed-email';
import { presentAttempts } from './present-attempt';
import { readDelivery } from './read-deliveries';

export async function getDelivery(id: string) {
  const delivery = await readDelivery(id);
  const [email, rows] = await Promise.all([
    findProcessedEmail(delivery.emailId),
    db().attempt.findMany({
      where: { deliveryId: id, number: { lte: delivery.attemptCount } },
      orderBy: { number: 'asc' },
    }),
  ]);
  if (!email) throw notFound('delivery');

  const event = { ...delivery, routeId: delivery.route?.id ?? null, routeName: delivery.route?.name ?? null, email };
  return { ...delivery, attempts: await presentAttempts(rows, event) };
}
