import { generateKeyPairSync } from 'node:crypto';
import type { Zone } from './dns-server';

export const MX_HOST = 'mx.example.com';
export const SENDING_HOST = 'out.relay.example';

/** These sign their mail, and allow the demo's sending address. */
const SIGNING_DOMAINS = [
  'example.org',
  'fernway.example',
  'atelier-lune.example',
  'nordlicht.example',
  'sakura-shoten.example',
  'paperworks.example',
  'parcels.example',
  'letters.example',
];
const SELECTOR = 'demo';

const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
const dkimRecord = `v=DKIM1; k=rsa; p=${publicKey.export({ type: 'spki', format: 'der' }).toString('base64')}`;
const mx = (exchange: string) => ({ MX: { exchange, preference: 10 } });

/** All of DNS, as the demo sees it. */
export const ZONE: Zone = new Map<string, Record<string, unknown>>([
  // Our domains: one that is set up, and one whose mail still goes elsewhere. A third has no record at all.
  ['example.com', mx(MX_HOST)],
  ['example.net', mx('mx.old-provider.example')],
  [MX_HOST, { A: '127.0.0.1' }],
  [SENDING_HOST, { A: '127.0.0.1' }],
  ['1.0.0.127.in-addr.arpa', { PTR: SENDING_HOST }],
  // The domain that the forged mail claims.
  ['bank.example', { TXT: 'v=spf1 ip4:192.0.2.0/24 -all' }],
  ['_dmarc.bank.example', { TXT: 'v=DMARC1; p=reject' }],
  ['homemail.example', { TXT: 'v=spf1 ip4:127.0.0.0/8 ~all' }],
]);
for (const domain of SIGNING_DOMAINS) {
  ZONE.set(domain, { TXT: 'v=spf1 ip4:127.0.0.0/8 -all' });
  ZONE.set(`_dmarc.${domain}`, { TXT: 'v=DMARC1; p=quarantine' });
  ZONE.set(`${SELECTOR}._domainkey.${domain}`, { TXT: dkimRecord });
}

/** How mail with this From is signed, if it is. */
export function dkimOf(from: string) {
  const domainName = SIGNING_DOMAINS.find((domain) => from.endsWith(`@${domain}>`));
  if (!domainName) return undefined;
  return { domainName, keySelector: SELECTOR, privateKey: String(privateKey.export({ type: 'pkcs8', format: 'pem' })) };
}
