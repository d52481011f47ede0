import { domainToASCII, domainToUnicode } from 'node:url';

/** Twice what DNS allows, for accents that are written apart from their letters. */
const MAX_WRITTEN_LENGTH = 512;

/** Empty for what cannot be a domain. Punycode takes time with the square of a label's length, hence the limit. */
export const toALabels = (domain: string) => (domain.length > MAX_WRITTEN_LENGTH ? '' : domainToASCII(domain));

/** The reverse of `toALabels`. */
export const toULabels = (domain: string) => (domain.length > MAX_WRITTEN_LENGTH ? '' : domainToUnicode(domain));

/** An address's domain as DNS spells it: lower case, A-labels, no final dot. Absent when it has no usable one. */
export function domainOf(address: string): string | undefined {
  const at = address.lastIndexOf('@');
  if (at < 0) return undefined;
  const written = address.slice(at + 1).replace(/\.$/, '');
  const domain = /\P{ASCII}/u.test(written) ? toALabels(written) : written.toLowerCase();
  return /^[\w.-]{1,253}$/.test(domain) ? domain : undefined;
}

/** True when the two are the same domain, or one lies under the other. */
export function areRelatedDomains(one: string | undefined, other: string | undefined): boolean {
  if (!one || !other) return false;
  return one === other || one.endsWith(`.${other}`) || other.endsWith(`.${one}`);
}

/**
 * The domains of the mailboxes in a decoded address header. Decoding may have put commas and quotes into names,
 * which an address parser would misread, so every <address> counts, and a bare one where it stands alone.
 */
export function mailboxDomains(header: string): Set<string | undefined> {
  if (header.indexOf('@') === header.lastIndexOf('@')) return new Set();
  const withoutNames = header.replace(/"[^"]*"|\([^()]*\)/g, '');
  const addresses = withoutNames.split(/[,;]/).flatMap((piece) => {
    const bracketed = piece.match(/(?<=<)[^<>]+(?=>)/g);
    return bracketed ?? (/\s/.test(piece.trim()) ? [] : [piece]);
  });
  return new Set(addresses.filter((address) => address.includes('@')).map((address) => domainOf(address.trim())));
}
