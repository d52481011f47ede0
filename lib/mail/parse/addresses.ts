import addressparser from 'nodemailer-10/lib/addressparser';
import type { Mailbox } from '@/lib/mail/parsed-email';
import { decodeEncodedWords } from './header-text';

/** The mailboxes of an address field, with groups opened. Names are decoded last, so they cannot add an address. */
export function readMailboxes(field: string): Mailbox[] {
  const mailboxes: Mailbox[] = [];
  for (const entry of addressparser(field, { flatten: true })) {
    if (!entry.address) continue;
    const name = decodeEncodedWords(entry.name).trim();
    mailboxes.push(name ? { address: entry.address, name } : { address: entry.address });
  }
  return mailboxes;
}
