import { dmarc } from 'mailauth/lib/dmarc/index.js';
import type { Authentication, AuthenticationResult } from '@/lib/contracts/verdicts';
import type { Resolve } from '@/lib/infra/dns';
import { forMailauth, toResult } from './mailauth';

type Check = Authentication['dkim'];

function domainsWith(result: AuthenticationResult, checks: Check[]): string[] {
  return checks.flatMap((check) => (check.result === result && check.domain ? [check.domain] : []));
}

/**
 * mailauth implements RFC 9989, which replaces the `pct` of RFC 7489 section 6.3 with `t=y`. Domains still publish it.
 * A value that is no percentage is ignored.
 */
function percentOf(record = ''): number | undefined {
  const percent = Number(/;\s*pct\s*=\s*(\d{1,3})\s*(?:;|$)/i.exec(record)?.[1]);
  return percent < 100 ? percent : undefined;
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
    // It is no failure while a check that would have aligned is undecided.
    const atBest = await alignChecksWith('temperror');
    if (atBest && atBest.status.result !== 'fail') result = 'temperror';
  }
  const policy = (['none', 'quarantine', 'reject'] as const).find((word) => word === found.policy);
  // In test mode mailauth has lowered the policy already, which is all that a `pct=0` beside it asks for.
  const percent = policy && policy !== 'none' && !found.testMode ? percentOf(found.rr) : undefined;
  return { result, domain, ...(policy && { policy }), ...(percent !== undefined && { percent }) };
}
