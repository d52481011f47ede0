import ipaddr from 'ipaddr.js';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

/** True only for ordinary Internet addresses: not private, loopback, link-local, shared, reserved or tunnelled. */
export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const ip = ipaddr.process(address);
  if (ip instanceof ipaddr.IPv4) return ip.range() === 'unicast';
  // RFC 6052: on an IPv6-only network, an IPv4 host is reached through its address in the last 32 bits.
  if (ip.match(NAT64)) return isPublicAddress(ip.toByteArray().slice(12).join('.'));
  return ip.match(GLOBAL_IPV6) && ip.range() === 'unicast';
}

/** Why a connection to this address is not allowed, if it is not. `isAllowed` tells the networks that the operator has opened. */
export function addressRefusal(
  address: string,
  protocol: string,
  isAllowed: (address: string) => boolean,
): string | undefined {
  if (isAllowed(address)) return undefined;
  if (!isPublicAddress(address)) return `${address} is not a public address.`;
  return protocol === 'https:' ? undefined : `${address} is a public address, which needs HTTPS.`;
}
