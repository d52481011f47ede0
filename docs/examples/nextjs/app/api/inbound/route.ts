import { verifyWebhook, WebhookVerificationError } from 'mailslot/webhook';
import { openTicket } from '../../../../open-ticket';

export async function POST(request: Request) {
  try {
    await openTicket(await verifyWebhook(await request.arrayBuffer(), request.headers, process.env.WEBHOOK_SECRET!));
    return new Response(null, { status: 204 });
  } catch (error) {
    if (error instanceof WebhookVerificationError) return new Response(error.message, { status: 401 });
    throw error; // Next answers 500, and Mailslot tries again.
  }
}
