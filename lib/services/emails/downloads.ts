import { create as contentDisposition } from 'content-disposition';
import { notFound } from '@/lib/contracts/errors';
import { attachmentId } from '@/lib/mail/digest';
import { readAttachment, readRange } from '@/lib/mail/parse/read-attachment';
import { sizeOf, type ParsedAttachment, type RawMessage } from '@/lib/mail/parsed-email';
import { findEventEmail } from './event-email';
import { openRawMessage } from './raw-message';

export interface Download {
  headers: Record<string, string>;
  body: ReadableStream;
}

/** Always a download, which a browser may neither guess at nor run. The first piece is read at once, so that a failing store is an error and not an empty file. */
async function asDownload(
  chunks: AsyncIterable<Buffer> | Buffer[],
  fileName: string,
  type: string,
  size: number,
): Promise<Download> {
  const iterator = Array.isArray(chunks) ? chunks.values() : chunks[Symbol.asyncIterator]();
  let first: IteratorResult<Buffer> | undefined = await iterator.next();
  const body = new ReadableStream({
    async pull(controller) {
      const next = first ?? (await iterator.next());
      first = undefined;
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel: async () => void (await iterator.return?.()),
  });
  const headers = {
    'content-type': type,
    'content-length': String(size),
    'content-disposition': contentDisposition(
      fileName
        .replace(/[\p{Cc}\p{Bidi_Control}/\\]/gu, '_')
        .slice(-200)
        .toWellFormed(),
    ),
    'content-security-policy': "default-src 'none'; sandbox",
    'x-content-type-options': 'nosniff',
    'cache-control': 'private, no-store, no-transform',
  };
  return { headers, body };
}

export function rawDownload(emailId: string, raw: RawMessage): Promise<Download> {
  const size = sizeOf(raw);
  return asDownload(readRange(raw, 0, size), `${emailId}.eml`, 'message/rfc822', size);
}

export function attachmentDownload(
  emailId: string,
  raw: RawMessage,
  attachments: ParsedAttachment[],
  id: string,
): Promise<Download> {
  const attachment = attachments.find((_, index) => attachmentId(emailId, index) === id);
  if (!attachment) throw notFound('attachment');
  const { position, fileName, contentType, sizeBytes } = attachment;
  return asDownload(readAttachment(raw, position), fileName || 'attachment', contentType, sizeBytes);
}

export async function downloadAttachment(emailId: string, id: string): Promise<Download> {
  const email = await findEventEmail(emailId);
  if (!email) throw notFound('attachment');
  return attachmentDownload(emailId, await openRawMessage(email), email.digest.attachments, id);
}
