import type { Attempt } from '@/lib/contracts/attempts';
import { db } from '@/lib/infra/db';
import { presentAttempt } from '@/lib/services/deliveries/present-attempt';
import { sendAttempt } from '@/lib/services/deliveries/send-attempt';
import { toEndpoint } from '@/lib/services/routes/endpoint';
import { findWebhook } from './find-webhook';
import { sampleEvent } from './sample-event';

/** One attempt with the sample, sent at once and kept nowhere. */
export async function testWebhook(id: string): Promise<Attempt> {
  const endpoint = toEndpoint(await findWebhook(db(), id));
  const { event, access } = await sampleEvent();
  return presentAttempt(await sendAttempt(endpoint, event, 1, access), event, access);
}
