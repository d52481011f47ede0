import { domainToASCII } from 'node:url';

/** An address's domain as DNS spells it: lower case, A-labels, no final dot. Absent when it has no usable one. */
export function domainOf(address: string): string | undefined {
  const at = address.lastIndexOf('@');
  if (at < 0) return undefined;
  const written = address.slice(at + 1).replace(/\.$/, '');
  const domain = /\P{ASCII}/u.test(written) ? domainToASCII(written) : written.toLowerCase();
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
