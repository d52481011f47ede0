import { spellingsOf } from '@/lib/mail/address';
import type { ParsedEmail } from '@/lib/mail/parsed-email';
import { messageKey } from '@/lib/mail/thread';
import { characterPairs, foldForSearch, isUnspaced, wordsOf, wordTerm } from './words';

const MAX_BODY_CHARACTERS = 1_000_000;
const MAX_ADDRESSES = 200;
/** A tsvector holds 1 MB, and a UTF-16 unit takes up to 3 bytes. */
const MAX_TERM_CHARACTERS = 250_000;
const MAX_TAIL_LENGTH = 100;

// No word starts with a sign, so each sign opens a space of its own in the one index.
export const addressTerm = (tail: string) => `~${tail.slice(0, MAX_TAIL_LENGTH).toWellFormed()}`;
export const messageIdTerm = (messageId: string) => `#${messageKey(messageId)}`;
export const routeTerm = (routeId: string) => `>${routeId}`;

/** A part of an address is the start of one of its tails. In a domain, or a long machine-made local part, tails start at words. */
function addressTails(written: string): string[] {
  const address = foldForSearch(written.slice(0, 320)).replace(/\s/g, '');
  const at = address.lastIndexOf('@');
  const everyPositionUntil = at <= 32 ? at : 0;
  const tails: string[] = [];
  for (let start = 0; start < address.length; start++) {
    if (start <= everyPositionUntil || start === at || '@.-_+='.includes(address.charAt(start - 1)))
      tails.push(address.slice(start));
  }
  return tails;
}

/** All that finds this email, each once. */
export function searchTerms(email: ParsedEmail, envelope: { mailFrom: string; recipients: string[] }): string[] {
  const terms = new Set<string>();
  let room = MAX_TERM_CHARACTERS;
  const add = (term: string) => {
    const { size } = terms;
    if (room > 0 && terms.add(term).size > size) room -= term.length + 2;
  };
  const addWords = (text: string) => {
    for (const word of wordsOf(text)) {
      if (isUnspaced(word)) characterPairs(word).forEach(add);
      else add(wordTerm(word));
    }
  };

  if (email.messageId) add(messageIdTerm(email.messageId));
  const mailboxes = [...(email.from ? [email.from] : []), ...email.replyTo, ...email.to, ...email.cc].slice(
    0,
    MAX_ADDRESSES,
  );
  const labels = [
    email.subject,
    ...mailboxes.map(({ name }) => name),
    ...email.attachments.map(({ fileName }) => fileName),
  ];
  addWords(labels.join(' ').slice(0, MAX_BODY_CHARACTERS));
  for (const address of new Set([
    envelope.mailFrom,
    ...envelope.recipients,
    ...mailboxes.map(({ address }) => address),
  ])) {
    for (const spelling of spellingsOf(address)) for (const tail of addressTails(spelling)) add(addressTerm(tail));
  }
  addWords(email.text.slice(0, MAX_BODY_CHARACTERS));
  return [...terms];
}
