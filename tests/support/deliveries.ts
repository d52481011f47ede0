import type { Mailslot } from './mailslot';
import { until } from './until';

/** Waits for a delivery of the email that passes the test, and gives it with its attempts. */
export async function deliveryOf(mailslot: Mailslot, emailId: string, passes: (delivery: any) => unknown = () => true) {
  const { id } = await until(`a delivery of ${emailId}`, async () =>
    (await mailslot.api('GET', `/v1/deliveries?emailId=${emailId}`)).data.find(passes),
  );
  return mailslot.api('GET', `/v1/deliveries/${id}`);
}

/** Waits until a delivery of the email is delivered or has failed for good. */
export const settled = (mailslot: Mailslot, emailId: string) =>
  deliveryOf(mailslot, emailId, ({ status }) => status !== 'pending');

/** Waits until the email is past processing, and gives it. */
export const processed = (mailslot: Mailslot, emailId: string) =>
  until(`${emailId} to be processed`, async () => {
    const email = await mailslot.api('GET', `/v1/emails/${emailId}`);
    return email.status !== 'processing' && email;
  });
