import ipaddr from 'ipaddr.js';

/** Whom a limit for each address counts against. One IPv6 subscriber has at least a /64 (RFC 6177). */
export function subscriberOf(address: string): string {
  if (!ipaddr.isValid(address)) return address;
  const ip = ipaddr.process(address);
  return ip instanceof ipaddr.IPv6 ? ip.parts.slice(0, 4).join(':') : ip.toString();
}
