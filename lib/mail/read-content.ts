import type { EmailContent } from './digest';
import { parseEmail } from './parse/parse-email';
import type { RawMessage } from './parsed-email';
import { extractReplyText } from './reply/extract-reply-text';

export async function readContent(raw: RawMessage): Promise<EmailContent> {
  const email = await parseEmail(raw);
  return { text: email.text, html: email.html, replyText: extractReplyText(email), headers: email.headers };
}
