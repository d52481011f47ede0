import type { PayloadContent, WebhookPayload } from 'mailslot/webhook';
import pg from 'pg';

const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL }).on('error', console.error);

async function download(url: string): Promise<Response> {
  const response = await fetch(url, { signal: AbortSignal.timeout(8000) });
  if (!response.ok) throw new Error(`A download answered ${response.status}`);
  return response;
}

/** Opens one ticket for an email, however often it is delivered. If it throws, nothing is saved. */
export async function openTicket({ data: { email, idempotency_key } }: WebhookPayload): Promise<void> {
  // Download first, so that the transaction never waits for the network.
  const content: PayloadContent = await (await download(email.content_url)).json();
  const files = [];
  for (const { file_name, download_url } of email.attachments)
    files.push({ name: file_name, bytes: await (await download(download_url)).bytes() });

  const db = await pool.connect();
  try {
    await db.query('BEGIN');
    // A second delivery that overlaps waits here, and goes on only if the first rolls back.
    const claim = await db.query('INSERT INTO handled_webhook VALUES ($1) ON CONFLICT DO NOTHING', [idempotency_key]);
    if (claim.rowCount) {
      const { from, subject } = email.headers;
      await db.query('INSERT INTO ticket VALUES ($1, $2, $3, $4)', [email.id, from?.address, subject, content.text]);
      for (const { name, bytes } of files)
        await db.query('INSERT INTO ticket_file VALUES ($1, $2, $3)', [email.id, name, bytes]);
    }
    await db.query('COMMIT');
  } catch (error) {
    await db.query('ROLLBACK');
    throw error;
  } finally {
    db.release();
  }
}
