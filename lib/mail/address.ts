import { toALabels } from './address-domain';
import { normalize } from './normalize';

interface AddressParts {
  local: string;
  /** Empty for the bare `postmaster`. */
  domain: string;
}

const NON_ASCII = /[^\0-\x7f]/;

const asciiDomain = (domain: string) => (NON_ASCII.test(domain) ? toALabels(domain) || domain : domain);

/** The one spelling by which envelope addresses and route patterns are compared. */
export function canonicalParts(address: string): AddressParts {
  const lower = normalize(address.toLowerCase());
  const at = lower.lastIndexOf('@');
  if (at < 0) return { local: lower, domain: '' };
  // RFC 5321 section 4.1.2: quotes around a local part do not change it.
  return {
    local: lower.slice(0, at).replace(/^"(.*)"$/, '$1'),
    domain: asciiDomain(lower.slice(at + 1).replace(/\.$/, '')),
  };
}

/** The address with its domain as DNS spells it, which is how nearly every sender writes it. */
export function withAsciiDomain(address: string): string {
  const at = address.lastIndexOf('@') + 1;
  return at ? address.slice(0, at) + asciiDomain(address.slice(at)) : address;
}
