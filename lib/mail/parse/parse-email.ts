import type { ParsedAttachment, ParsedEmail, RawMessage } from '@/lib/mail/parsed-email';
import { joinHtml, joinText } from './body';
import { readContents } from './contents';
import { Allowance, MAX_HEADER_BYTES } from './limits';
import { readMessageFields } from './message-fields';
import type { Part } from './part';
import { MimeScanner } from './scanner';

/** Reads any bytes as an email. It throws only what `raw.read` throws. */
export async function parseEmail(raw: RawMessage): Promise<ParsedEmail> {
  const allowance = new Allowance();
  const root = await scan(raw, allowance);
  const charset = bodyCharset(root);
  const attachments: ParsedAttachment[] = [];
  const passages = readContents(root, attachments, charset);
  const hasHtml = passages.some((passage) => passage.html);
  let html: string | undefined;
  return {
    ...readMessageFields(root.fields, charset),
    text: joinText(passages),
    get html() {
      return hasHtml ? (html ??= joinHtml(passages)) : undefined;
    },
    hasText: passages.some((passage) => passage.plain !== undefined),
    hasHtml,
    attachments,
    problems: [...allowance.problems],
  };
}

/** The header alone, in bounded time: for a message whose body took too long to read. */
export async function parseHeadersOnly(raw: RawMessage): Promise<ParsedEmail> {
  const allowance = new Allowance();
  const root = await scan(raw, allowance, MAX_HEADER_BYTES);
  const fields = readMessageFields(root.fields, bodyCharset(root));
  return { ...fields, text: '', hasText: false, hasHtml: false, attachments: [], problems: [] };
}

async function scan(raw: RawMessage, allowance: Allowance, limit = Infinity): Promise<Part> {
  const scanner = new MimeScanner(allowance);
  if (Buffer.isBuffer(raw)) return scanner.end(raw.subarray(0, limit));
  for await (const chunk of raw.read(0, Math.min(raw.size, limit))) scanner.write(chunk);
  return scanner.end();
}

function bodyCharset(part: Part): string | undefined {
  return part.parameters.charset ?? part.children.map(bodyCharset).find(Boolean);
}
