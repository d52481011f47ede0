import type { Authentication, EmailKind, SpamVerdict } from '@/lib/contracts/verdicts';
import { truncate } from './clean-text';
import type { HeaderField, ParsedEmail } from './parsed-email';

const PREVIEW_CHARACTERS = 500;

/** What is kept of a message's own words. Bodies and headers are read from the raw message when someone asks. */
export type MessageDigest = Pick<
  ParsedEmail,
  | 'from'
  | 'to'
  | 'cc'
  | 'replyTo'
  | 'subject'
  | 'messageId'
  | 'inReplyTo'
  | 'date'
  | 'hasText'
  | 'hasHtml'
  | 'attachments'
  | 'problems'
> & { preview: string; kind: EmailKind };

/** Stored as JSON, so its shape is a storage format. */
export interface EmailDigest extends MessageDigest {
  authentication: Authentication;
  spam: SpamVerdict;
  /** The client's forward-confirmed name. */
  hostname?: string;
}

export interface EmailContent {
  text: string;
  html?: string;
  replyText: string;
  headers: HeaderField[];
}

export function digestMessage(email: ParsedEmail, kind: EmailKind): MessageDigest {
  const { from, to, cc, replyTo, subject, messageId, inReplyTo, date, hasText, hasHtml, attachments, problems } = email;
  const preview = truncate(email.text.trimStart(), PREVIEW_CHARACTERS).trimEnd();
  return {
    from,
    to,
    cc,
    replyTo,
    subject,
    messageId,
    inReplyTo,
    date,
    hasText,
    hasHtml,
    attachments,
    problems,
    preview,
    kind,
  };
}

export const attachmentId = (emailId: string, index: number) => `${emailId}_${index + 1}`;
