import type { ParsedAttachment } from '@/lib/mail/parsed-email';
import { chooseAlternative, type Passage, readHtml, readPlain } from './body';
import { decodeBytes } from './encodings/transfer-encoding';
import { fieldValue } from './header-block';
import { decodeRawBytes } from './header-text';
import { fileNameOf, type Part } from './part';

export function readContents(part: Part, files: ParsedAttachment[], charset?: string): Passage[] {
  if (part.children.length) {
    const children = part.children.map((child) => readContents(child, files, charset));
    return part.type === 'multipart/alternative' ? chooseAlternative(children) : children.flat();
  }
  const { content, start, end, encoding } = part;
  if (content && part.type === 'text/html') {
    return [{ html: () => readHtml(decodeBytes(content, encoding), part.parameters.charset) }];
  }
  if (content) return [{ plain: readPlain(decodeBytes(content, encoding), part.parameters) }];
  const contentId = decodeRawBytes(fieldValue(part.fields, 'content-id') ?? '').replace(/[<>]/g, '') || undefined;
  files.push({
    fileName: fileNameOf(part, charset),
    contentType: part.type,
    sizeBytes: part.sizeBytes,
    isInline: part.disposition === 'inline',
    contentId,
    position: { start, end, encoding },
  });
  return [];
}
