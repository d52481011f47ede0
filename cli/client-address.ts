import { isIP } from 'node:net';
import type { Network } from '@/lib/infra/config';
import { inNetworks } from '@/lib/infra/networks';

/** Proxies also write `192.0.2.1:443`, `[2001:db8::1]:443` and `::ffff:192.0.2.1`. */
function bareAddress(hop: string): string {
  return hop
    .trim()
    .replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2')
    .replace(/^::ffff:(?=\d+\.)/i, '');
}

/**
 * The address that a request came from. Each proxy appends its own peer to X-Forwarded-For, so the list is read from
 * the right, and only for as long as a trusted proxy wrote it: whatever is further left, the client may have made up.
 */
export function clientAddress(peer: string, forwardedFor: string, trustedProxies: Network[]): string {
  let client = bareAddress(peer);
  for (const hop of forwardedFor.split(',').reverse().map(bareAddress)) {
    if (!inNetworks(client, trustedProxies) || !isIP(hop)) break;
    client = hop;
  }
  return client;
}
