import type { HeaderField, ParsedEmail } from './parsed-email';
import { extractReplyText } from './reply/extract-reply-text';

/** A message's body and headers. They are never stored, but read from the raw message when someone asks. */
export interface Content {
  text: string;
  html?: string;
  replyText: string;
  headers: HeaderField[];
}

export function contentOf(email: ParsedEmail): Content {
  return { text: email.text, html: email.html, replyText: extractReplyText(email), headers: email.headers };
}
