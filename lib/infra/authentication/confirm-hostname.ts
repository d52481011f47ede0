import ipaddr from 'ipaddr.js';
import type { Resolve } from '@/lib/infra/dns';

/** RFC 8601 section 3 asks for a limit, since the address's owner chooses how many names there are. */
const MAX_NAMES = 5;
const HOSTNAME = /^[\w.-]{1,253}$/;

function reverseName(address: ipaddr.IPv4 | ipaddr.IPv6): string {
  const bytes = address.toByteArray();
  if (address.kind() === 'ipv4') return `${bytes.reverse().join('.')}.in-addr.arpa`;
  return `${[...Buffer.from(bytes).toString('hex')].reverse().join('.')}.ip6.arpa`;
}

/** Forward-confirmed reverse DNS: a name that the address points to, and that points back at it. */
export async function confirmHostname(resolve: Resolve, ip: string): Promise<string | undefined> {
  if (!ipaddr.isValid(ip)) return undefined;
  const address = ipaddr.process(ip);

  const pointsBack = async (name: string) => {
    const addresses = await resolve(name, address.kind() === 'ipv4' ? 'A' : 'AAAA').catch(() => []);
    return addresses.some((other) => ipaddr.parse(other).toNormalizedString() === address.toNormalizedString());
  };
  const claimed = await resolve(reverseName(address), 'PTR').catch(() => []);
  const names = claimed.filter((name) => HOSTNAME.test(name)).slice(0, MAX_NAMES);
  const confirmed = await Promise.all(names.map(pointsBack));
  return names[confirmed.indexOf(true)]?.toLowerCase();
}
