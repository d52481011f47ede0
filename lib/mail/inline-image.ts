import type { ParsedAttachment } from './parsed-email';

/** A picture that is a part of the HTML, such as a signature's logo. Apple Mail marks attached photos and PDFs inline too. */
export const isInlineImage = ({ isInline, contentType, contentId }: ParsedAttachment, hasHtml: boolean) =>
  hasHtml && isInline && contentId !== undefined && contentType.startsWith('image/');
