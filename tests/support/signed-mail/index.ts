import type { DnsRecords } from '../dns';
import samples from './mail.json';

/** Mail signed and sealed by dkimpy; sign.py says how each was made. */
export const signedMail = samples.mail;

const SIGNERS = ['strict.example', 'mail.strict.example', 'mail.relaxed.example', 'stranger.example'];
const FORWARDERS = ['google.com', 'microsoft.com'];

/** The zone that the samples are checked against. No address passes SPF for their authors. */
export const signedMailRecords: DnsRecords = {
  ...Object.fromEntries(
    [...SIGNERS, ...FORWARDERS].map((domain) => [`rsa._domainkey.${domain}`, { TXT: samples.keys.rsa }]),
  ),
  'ed._domainkey.strict.example': { TXT: samples.keys.ed },
  'strict.example': { TXT: 'v=spf1 -all' },
  '_dmarc.strict.example': { TXT: 'v=DMARC1; p=reject; adkim=s; aspf=s' },
  '_dmarc.relaxed.example': { TXT: 'v=DMARC1; p=quarantine' },
};
