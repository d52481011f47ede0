import { domainToASCII } from 'node:url';
import type { Resolve } from '@/lib/infra/dns';
import type { HeaderField } from '@/lib/mail/parsed-email';

/** Each signature may cost a look-up and a pass over the body. RFC 6376 section 6.1 allows a limit. */
export const MAX_SIGNATURES = 8;
/** RFC 8617 section 4.2.1 allows 50 seals. Of the message signatures beside them, only the newest is checked. */
const MAX_ARC_KEYS = 51;
const MAX_NAME_LENGTH = 253;

/** What DNS said for each key's name: its TXT records, or the code of the error. Plain data, to pass to the reader. */
export type SigningKeys = Map<string, string[][] | { code: unknown }>;

const tagOf = (signature: string, tag: RegExp) => tag.exec(signature)?.[1]?.replace(/\s/g, '');

/** RFC 6376 section 3.6.2.1, spelled as DNS spells it (RFC 8616 section 3). */
function keyNameOf({ value }: HeaderField): string[] {
  const [selector, domain] = [/(?:^|;)\s*s\s*=([^;]*)/i, /(?:^|;)\s*d\s*=([^;]*)/i].map((tag) => tagOf(value, tag));
  const name = `${selector}._domainkey.${domain}`.toLowerCase();
  if (!selector || !domain || name.length > MAX_NAME_LENGTH) return [];
  return [/\P{ASCII}/u.test(name) ? domainToASCII(name) : name];
}

/** The DNS names of the keys that verifying a message will need. */
export function keyNamesOf(headers: HeaderField[]): string[] {
  const named = (pattern: RegExp) => headers.filter(({ name }) => pattern.test(name));
  // Forwarders sign on top, so the lowest signatures, which are checked, are the author's.
  const dkim = named(/^dkim-signature$/i).slice(-MAX_SIGNATURES);
  const arc = new Set(named(/^arc-(seal|message-signature)$/i).flatMap(keyNameOf));
  return [...new Set([...dkim.flatMap(keyNameOf), ...[...arc].slice(0, MAX_ARC_KEYS)])];
}

/** Side by side, so that a slow one cannot use up the others' time. */
export async function lookUpKeys(resolve: Resolve, names: string[]): Promise<SigningKeys> {
  const lookUp = (name: string) => resolve(name, 'TXT').catch(({ code }: { code: unknown }) => ({ code }));
  return new Map(await Promise.all(names.map(async (name) => [name, await lookUp(name)] as const)));
}

/** Answers as DNS did. A name that no signature spelled properly has no record. */
export const resolverOf = (keys: SigningKeys) =>
  (async (name: string) => {
    const answer = keys.get(name.toLowerCase()) ?? { code: 'ENOTFOUND' };
    if (Array.isArray(answer)) return answer;
    throw Object.assign(new Error(`${answer.code} ${name}`), answer);
  }) as Resolve;
