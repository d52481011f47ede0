import { spf } from 'mailauth/lib/spf/index.js';
import type { Authentication } from '@/lib/contracts/verdicts';
import type { Resolve } from '@/lib/infra/dns';
import { domainOf } from '@/lib/mail/address-domain';
import type { SmtpClient } from '@/lib/mail/smtp-client';
import { forMailauth, toResult } from './mailauth';

interface SpfCheck {
  verdict: Authentication['spf'];
  /** False when the policy has a macro for the local part (RFC 7208 section 7.2), so that each sender may differ. */
  holdsForDomain: boolean;
}

/** The null sender is judged by the name that the client greeted with (RFC 7208 section 2.4). */
export function spfDomain(client: SmtpClient, mailFrom: string): string | undefined {
  return domainOf(mailFrom || `@${client.helo}`);
}

export async function checkSpf(resolve: Resolve, client: SmtpClient, mailFrom: string): Promise<SpfCheck> {
  const domain = spfDomain(client, mailFrom);
  if (!domain) return { verdict: { result: 'none' }, holdsForDomain: true };

  let holdsForDomain = true;
  const watchingMacros: Resolve = async (name, type) => {
    const records = await resolve(name, type);
    if (type === 'TXT' && /%\{[ls]/i.test(records.flat().join(''))) holdsForDomain = false;
    return records;
  };
  const localPart = mailFrom.slice(0, Math.max(0, mailFrom.lastIndexOf('@')));
  const { status } = await spf({
    ip: client.ip,
    helo: client.helo,
    sender: `${localPart}@${domain}`,
    resolver: forMailauth(watchingMacros),
    strict: true,
  });
  return { verdict: { result: toResult(status.result), domain }, holdsForDomain };
}
