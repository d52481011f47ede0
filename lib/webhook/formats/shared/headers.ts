import type { Digest } from '@/lib/mail/digest';
import type { HeaderField, Mailbox } from '@/lib/mail/parsed-email';

/** RFC 5322 section 3.6 and RFC 2045 allow one of each, and Python's email package raises an error at a second. */
const SINGLE_FIELD =
  /^((orig-)?date|from|sender|reply-to|to|b?cc|message-id|in-reply-to|references|subject|mime-version|content-(type|disposition|transfer-encoding))$/;

/** All that some reader takes for the end of a line. */
// eslint-disable-next-line no-control-regex
const LINE_BREAKS = /[\n-\r\x1c-\x1e\x85\u2028\u2029]+/g;

export const oneLine = (text = '') => text.replace(LINE_BREAKS, ' ');

export const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&')}"`;

/** A name with the specials of RFC 5322 section 3.2.3 is quoted, so that it cannot be read as another address. */
function mailboxText({ address, name }: Mailbox): string {
  return oneLine(name ? `${/[()<>[\]:;@\\,."]/.test(name) ? quoted(name) : name} <${address}>` : address);
}

export const addressField = (mailboxes: Mailbox | Mailbox[] = []) => [mailboxes].flat().map(mailboxText).join(', ');

export const headerBlock = (fields: HeaderField[]) =>
  fields.map(({ name, value }) => `${name}: ${oneLine(value)}\r\n`).join('');

export const toFields = (values: Record<string, string>): HeaderField[] =>
  Object.entries(values).map(([name, value]) => ({ name, value: oneLine(value) }));

/**
 * The decoded header, fit for a receiver that parses its values again. Address fields are written anew, since a
 * name that was safe while encoded may hold a comma or an address once it is decoded.
 */
export function headerList(fields: HeaderField[], digest: Digest, leaveOut?: RegExp): HeaderField[] {
  const addresses = new Map(
    Object.entries({ from: digest.from, to: digest.to, cc: digest.cc, 'reply-to': digest.replyTo }),
  );
  const seen = new Set<string>();
  return fields.flatMap(({ name, value }) => {
    const key = name.toLowerCase();
    if (!name || seen.has(key) || leaveOut?.test(key)) return [];
    if (SINGLE_FIELD.test(key)) seen.add(key);
    return { name, value: addresses.has(key) ? addressField(addresses.get(key)) : oneLine(value) };
  });
}

/** As the vendors write results: `Pass`, `SoftFail`. */
export const resultWord = (result: string) => result.replace(/^.|(?<=soft|temp|perm)./g, (c) => c.toUpperCase());

export const yesOrNo = (value: boolean) => (value ? 'Yes' : 'No');
