import { notFound } from '@/lib/contracts/errors';
import { batchStatement } from '@/lib/infra/db/batch-sql';
import { batcher } from '@/lib/infra/batcher';
import { db } from '@/lib/infra/db';
import { streamedBlob } from '@/lib/infra/store';
import type { RawMessage } from '@/lib/mail/parsed-email';
import type { MessageLocation } from './stored-email';

const selectBytes = batchStatement<{ id: string; bytes: Buffer }>(
  'SELECT email_id AS id, bytes FROM raw_message WHERE email_id = ANY($1)',
);

const bytesOf = batcher({
  maxItems: 50,
  async run(ids: string[]) {
    const found = new Map((await selectBytes(ids)).map((row) => [row.id, row.bytes]));
    return ids.map((id) => found.get(id));
  },
});

export async function openRawMessage({ id, sizeBytes, blobKey }: MessageLocation): Promise<RawMessage> {
  const raw = blobKey ? streamedBlob(blobKey, sizeBytes) : await bytesOf(id);
  if (!raw) throw notFound('email');
  return raw;
}

export async function loadRawMessage(id: string): Promise<RawMessage> {
  const location = await db().email.findUnique({ where: { id }, select: { id: true, sizeBytes: true, blobKey: true } });
  if (!location) throw notFound('email');
  return openRawMessage(location);
}
