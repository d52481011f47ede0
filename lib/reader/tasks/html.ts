import { randomUUID } from 'node:crypto';
import { readContentLocations } from '@/lib/mail/parse/content-locations';
import { readAttachment } from '@/lib/mail/parse/read-attachment';
import type { ParsedAttachment } from '@/lib/mail/parsed-email';
import { safeHtml, type InlineImage } from '@/lib/mail/safe-html';
import type { OpenMessage } from '@/lib/reader/process/open-message';
import { writeAll } from '@/lib/reader/process/output-writer';
import { base64Of, chunksOf, textPiece, type Piece } from '@/lib/webhook/formats/shared/body';

// Outlook often labels an inline image as plain bytes. Browsers show it all the same.
const IMAGE_TYPE = /^(image\/[\w.+-]+|application\/octet-stream)$/;

/**
 * The page that previews a message's HTML, if it has any. The frame that shows it has no origin and so no login: its
 * images have to come inside the page. The sanitiser sees a short mark for each, where the bytes are put afterwards.
 */
export default async function html(message: OpenMessage, { remoteImages }: { remoteImages: boolean }) {
  const { html, attachments } = await message.parse();
  if (html === undefined) return undefined;
  const mark = randomUUID();
  const { base, locations } = await readContentLocations(message.raw);
  const inlineImages = new Map<string, InlineImage>();
  const locatedImages = new Map<string, InlineImage>();
  for (const [index, { contentId, contentType, sizeBytes, position }] of attachments.entries()) {
    if (!IMAGE_TYPE.test(contentType)) continue;
    const image = { url: `data:${contentType};base64,${mark}${index}${mark}`, length: (sizeBytes * 4) / 3 };
    const location = !position.within && locations.get(position.start);
    if (contentId) inlineImages.set(contentId.toLowerCase(), image);
    if (location) locatedImages.set(location, image);
  }
  const imagePiece = ({ position }: ParsedAttachment): Piece =>
    async function* () {
      for await (const text of base64Of(readAttachment(message.raw, position))) yield Buffer.from(text, 'latin1');
    };
  const pieces = safeHtml(html, { remoteImages, inlineImages, locatedImages, base })
    .split(mark)
    .map((text, place) => (place % 2 ? imagePiece(attachments[Number(text)] as ParsedAttachment) : textPiece(text)));
  return writeAll(message.newOutput(), chunksOf(pieces));
}
