import { buffer } from 'node:stream/consumers';
import { ApiError } from '@/lib/contracts/errors';
import { parseEmail } from '@/lib/mail/parse/parse-email';
import { readAttachment } from '@/lib/mail/parse/read-attachment';
import type { ParsedAttachment, RawMessage } from '@/lib/mail/parsed-email';
import { MAX_INLINED_BYTES, safeHtml, safeHtmlHeaders } from '@/lib/mail/safe-html';
import { loadRawMessage } from './raw-message';

// Outlook often labels an inline image as plain bytes. Browsers show it all the same.
const IMAGE_TYPE = /^(image\/[\w.+-]+|application\/octet-stream)$/;

/** The frame has no origin and so no login: its images have to come inside the page. */
async function readInlineImages(raw: RawMessage, attachments: ParsedAttachment[]) {
  const images = new Map<string, string>();
  let room = MAX_INLINED_BYTES;
  for (const { contentId, contentType, sizeBytes, position } of attachments) {
    if (!contentId || !IMAGE_TYPE.test(contentType) || sizeBytes > room) continue;
    room -= sizeBytes;
    const bytes = await buffer(readAttachment(raw, position));
    images.set(contentId.toLowerCase(), `data:${contentType};base64,${bytes.toString('base64')}`);
  }
  return images;
}

export async function renderHtml(
  id: string,
  remoteImages: boolean,
): Promise<{ headers: Record<string, string>; body: Blob }> {
  const raw = await loadRawMessage(id);
  const { html, attachments } = await parseEmail(raw);
  if (html === undefined) throw new ApiError('not_found', 'This email has no HTML.');
  const page = safeHtml(html, { remoteImages, inlineImages: await readInlineImages(raw, attachments) });
  const headers = safeHtmlHeaders(remoteImages);
  return { headers, body: new Blob([page], { type: headers['content-type'] }) };
}
