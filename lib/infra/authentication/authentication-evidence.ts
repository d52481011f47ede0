import { domainOf, mailboxDomains } from '@/lib/mail/address-domain';
import type { ParsedEmail } from '@/lib/mail/parsed-email';
import { keyNamesOf } from './signing-keys';

/** All that authentication needs to know of a parsed message. Plain data, to pass from the reader. */
export interface AuthenticationEvidence {
  /** Of the From address that applications are shown. */
  fromDomain?: string;
  /** More than one From header, or addresses of more than one domain in it. */
  severalAuthors: boolean;
  /** Present when it has DKIM or ARC headers. */
  keyNames?: string[];
}

const SIGNATURE_HEADER = /^(?:dkim-signature|arc-seal|arc-message-signature|arc-authentication-results)$/i;

export function authenticationEvidence({
  headers,
  from,
}: Pick<ParsedEmail, 'headers' | 'from'>): AuthenticationEvidence {
  const [first, second] = headers.filter(({ name }) => name.length === 4 && name.toLowerCase() === 'from');
  return {
    fromDomain: from && domainOf(from.address),
    severalAuthors: second !== undefined || (first !== undefined && mailboxDomains(first.value).size > 1),
    keyNames: headers.some(({ name }) => SIGNATURE_HEADER.test(name)) ? keyNamesOf(headers) : undefined,
  };
}
