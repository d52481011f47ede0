import addressparser from 'nodemailer-10/lib/addressparser';
import type { Mailbox } from '@/lib/mail/parsed-email';
import { decodeEncodedWords, type HeaderCharset } from './header-text';

const Q_WORD = /=\?[^?\s]+\?q\?[^?\s]*\?=/gi;
const ADDRESS = /^[^\s@]+@[^\s@]+$/;

/** The mailboxes of an address field, with groups opened. Names are decoded last, so they cannot add an address. */
export function readMailboxes(field: string, charset: HeaderCharset): Mailbox[] {
  // RFC 2047 section 5 forbids these characters in an encoded name, but senders leave them in.
  const escaped = field.replace(Q_WORD, (word) =>
    word.replace(/[,;:()"]/g, (special) => `=${special.charCodeAt(0).toString(16)}`),
  );
  const entries = addressparser(escaped, { flatten: true }).map(({ address, name }) => ({
    address,
    name: decodeEncodedWords(name, charset).trim(),
  }));
  const found = entries.some(({ address }) => address) ? entries : entries.map(({ name }) => salvage(name));
  return found.filter(({ address }) => address).map(({ address, name }) => (name ? { address, name } : { address }));
}

/** For a field with no readable address: one that was encoded whole, or has several without commas between. */
function salvage(text: string): Mailbox {
  const words = text.split(/[\s<>]+/);
  const index = words.findIndex((word) => ADDRESS.test(word));
  return { address: words[index] ?? '', name: words.slice(0, index).join(' ').replaceAll('"', '') };
}
