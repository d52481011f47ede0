import { dmarc } from 'mailauth/lib/dmarc/index.js';
import type { Authentication, AuthenticationResult } from '@/lib/contracts/verdicts';
import type { Resolve } from '@/lib/infra/dns';
import { forMailauth, toResult } from './mailauth';

type Check = Authentication['dkim'];

function domainsWith(result: AuthenticationResult, checks: Check[]): string[] {
  return checks.flatMap((check) => (check.result === result && check.domain ? [check.domain] : []));
}

export async function checkDmarc(
  resolve: Resolve,
  domain: string,
  spf: Check,
  signatures: Check[],
): Promise<Authentication['dmarc']> {
  const alignChecksWith = (result: AuthenticationResult) =>
    dmarc({
      headerFrom: domain,
      spfDomains: domainsWith(result, [spf]),
      dkimDomains: domainsWith(result, signatures).map((signer) => ({ domain: signer })),
      resolver: forMailauth(resolve),
    });

  const found = await alignChecksWith('pass');
  if (!found) return { result: 'none', domain };

  let result = toResult(found.status.result);
  if (result === 'fail' && domainsWith('temperror', [spf, ...signatures]).length > 0) {
    // RFC 7489 section 6.6.2: it is no failure while a check that would have aligned is undecided.
    const atBest = await alignChecksWith('temperror');
    if (atBest && atBest.status.result !== 'fail') result = 'temperror';
  }
  const policy = (['none', 'quarantine', 'reject'] as const).find((word) => word === found.policy);
  return { result, domain, ...(policy && { policy }) };
}
