import express from 'express';
import { verifyWebhook, WebhookVerificationError } from 'mailslot/webhook';
import { openTicket } from '../open-ticket.ts';

const app = express();

// The signature covers the exact bytes, so this route goes before any express.json().
app.post('/api/inbound', express.raw({ type: '*/*', limit: '10mb' }), async (request, response) => {
  try {
    await openTicket(await verifyWebhook(request.body ?? '', request.headers, process.env.WEBHOOK_SECRET));
    response.sendStatus(204);
  } catch (error) {
    if (!(error instanceof WebhookVerificationError)) throw error; // Express 5 answers 500, and Mailslot tries again.
    response.status(401).type('text').send(error.message);
  }
});

app.listen(process.env.PORT, '127.0.0.1');
