import type { ParsedEmail } from '@/lib/mail/parsed-email';

/** The new words of a reply: the text without its quoted lines. */
export function extractReplyText({ text }: Pick<ParsedEmail, 'text' | 'html' | 'hasText'>): string {
  const ownLines = text.split(/\r?\n/).filter((line) => !line.startsWith('>'));
  return ownLines.join('\n').trim() || text.trim();
}
