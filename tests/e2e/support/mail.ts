import type { EmailStatus } from '@/lib/contracts/emails';
import { message, until, type Mailslot, type MessageParts } from '@/tests/support';

/** Sends an email by SMTP, and gives its id once it has come to that status. */
export async function sendUntil(mailslot: Mailslot, status: EmailStatus, parts: MessageParts & { to: string }) {
  const id = await mailslot.send(parts.to, message(parts));
  await until(
    `email ${id} to be ${status}`,
    async () => (await mailslot.api('GET', `/v1/emails/${id}`)).status === status,
  );
  return id;
}

export const storeRoute = (mailslot: Mailslot, recipient: string, settings: object = {}) =>
  mailslot.api('POST', '/v1/routes', { name: recipient, recipient, actions: [{ type: 'store' }], ...settings });
