import type { EmailContent } from './digest';
import { parseEmail } from './parse/parse-email';
import type { ParsedEmail, RawMessage } from './parsed-email';
import { extractReplyText } from './reply/extract-reply-text';

export function contentOf(email: ParsedEmail): EmailContent {
  return { text: email.text, html: email.html, replyText: extractReplyText(email), headers: email.headers };
}

export const readContent = (raw: RawMessage) => parseEmail(raw).then(contentOf);
