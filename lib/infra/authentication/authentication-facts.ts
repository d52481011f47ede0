import { domainOf, mailboxDomains } from '@/lib/mail/address-domain';
import type { ParsedEmail } from '@/lib/mail/parsed-email';

/** All that authentication needs to know of a parsed message. Plain data, to pass between threads. */
export interface AuthenticationFacts {
  /** Of the From address that applications are shown. */
  fromDomain?: string;
  /** More than one From header, or addresses of more than one domain in it. */
  severalAuthors: boolean;
  /** Has DKIM or ARC headers. */
  signed: boolean;
}

const SIGNATURE_HEADER = /^(?:dkim-signature|arc-seal|arc-message-signature|arc-authentication-results)$/i;

export function authenticationFacts({ headers, from }: Pick<ParsedEmail, 'headers' | 'from'>): AuthenticationFacts {
  const [first, second] = headers.filter(({ name }) => name.length === 4 && name.toLowerCase() === 'from');
  return {
    fromDomain: from && domainOf(from.address),
    severalAuthors: second !== undefined || (first !== undefined && mailboxDomains(first.value).size > 1),
    signed: headers.some(({ name }) => SIGNATURE_HEADER.test(name)),
  };
}
