import { unescape } from 'node:querystring';
import { invalidField } from '@/lib/contracts/errors';
import { urlRefusal } from './outbound';

/** A URL apart from the `user:password` in it. */
export function splitCredentials(given: string): { url: string; credentials?: string } {
  const url = new URL(given);
  const credentials = url.username || url.password ? `${unescape(url.username)}:${unescape(url.password)}` : undefined;
  url.username = url.password = url.hash = '';
  return { url: url.href, credentials };
}

export const basicAuthorization = (credentials: string) => ({
  Authorization: `Basic ${Buffer.from(credentials).toString('base64')}`,
});

export function assertReachable(field: string, url: string): void {
  const refusal = urlRefusal(new URL(url));
  if (refusal)
    throw invalidField(
      field,
      `${refusal} Use HTTPS to a public address, or add its network to MAILSLOT_ALLOW_NETWORKS.`,
    );
}
