import ipaddr from 'ipaddr.js';
import type { Authentication, SpamVerdict } from '@/lib/contracts/verdicts';
import { areRelatedDomains } from '@/lib/mail/address-domain';
import type { SmtpClient } from '@/lib/mail/smtp-client';
import { SIGNS, type SpamEvidence } from './spam-evidence';

export interface SpamInput {
  evidence: SpamEvidence;
  authentication: Authentication;
  hostname?: string;
  /** Absent for mail that did not come by SMTP. */
  client?: SmtpClient;
  mailFrom: string;
}

interface Finding {
  points: number;
  reason: string;
}

const SPAM_SCORE = 5;
const UNENFORCED_DMARC_POINTS = 1.5;

/** Anyone can seal a chain with a key of their own, so a valid one counts only when one of these sealed it last. */
const TRUSTED_FORWARDERS = new Set(['google.com', 'microsoft.com']);

function spfFindings({ result, domain }: Authentication['spf'], mailFrom: string): Finding[] {
  const owner = domain ?? (mailFrom ? "The sender's domain" : "The sending server's domain");
  if (result === 'fail') return [{ points: 2.5, reason: `${owner} does not allow the sending server (SPF fail)` }];
  if (result === 'softfail') return [{ points: 1, reason: `${owner} does not list the sending server (SPF softfail)` }];
  if (result === 'permerror') return [{ points: 0.5, reason: `${owner} has a broken SPF record` }];
  return [];
}

function dmarcFindings({ result, domain, policy, percent = 100 }: Authentication['dmarc']): Finding[] {
  if (result !== 'fail') return [];
  const unproven = `Nothing proves that this is from ${domain}`;
  const asking = (what: string) => `${unproven}, which asks receivers to ${what} such mail (DMARC fail)`;
  // Mail outside the percentage gets the next milder policy (RFC 7489 section 6.6.4), so all of "reject" is still spam.
  if (policy === 'reject')
    return [{ points: SPAM_SCORE, reason: asking(percent < 100 ? 'quarantine or reject' : policy) }];
  if (policy !== 'quarantine' || percent === 0)
    return [{ points: UNENFORCED_DMARC_POINTS, reason: `${unproven} (DMARC fail)` }];
  // In proportion rather than by lot, so that the same email always scores the same.
  const points = UNENFORCED_DMARC_POINTS + Math.floor(((SPAM_SCORE - UNENFORCED_DMARC_POINTS) * percent) / 10) / 10;
  return [{ points, reason: asking(percent < 100 ? `quarantine ${percent}% of` : policy) }];
}

function authenticationFindings({ authentication, evidence, client, mailFrom }: SpamInput): Finding[] {
  const { spf, dkim, dmarc, arc } = authentication;
  if (dmarc.result === 'permerror')
    return [{ points: 3, reason: 'The email names more than one sender in From' }, ...spfFindings(spf, mailFrom)];

  // The author's own signature survives forwarding, and outweighs the SPF failure that forwarding causes.
  const signedByAuthor = dkim.result === 'pass' && areRelatedDomains(dkim.domain, evidence.fromDomain);
  if (dmarc.result === 'pass' || (signedByAuthor && dmarc.result !== 'fail')) return [];

  // Forwarders pass forgeries on too, so what counts is how the email looked when it reached them.
  if (arc.result === 'pass' && arc.original && TRUSTED_FORWARDERS.has(arc.domain ?? '')) {
    if (arc.original.dmarc === 'pass') return [];
    const failedThere = arc.original.dmarc === 'fail' || arc.original.spf !== 'pass';
    // For an imported email, the forwarder knew what we cannot.
    const known =
      !client && arc.original.dmarc === 'fail' && dmarc.policy ? { ...dmarc, result: arc.original.dmarc } : dmarc;
    return [...(failedThere ? dmarcFindings(known) : []), ...spfFindings({ result: arc.original.spf }, mailFrom)];
  }

  return [
    ...dmarcFindings(dmarc),
    ...spfFindings(spf, mailFrom),
    ...(dkim.result === 'fail' ? [{ points: 1, reason: 'The signature does not match the email (DKIM fail)' }] : []),
  ];
}

function serverFindings({ client, hostname }: SpamInput): Finding[] {
  // Servers on loopback or a private network seldom have a name.
  if (!client || hostname || !ipaddr.isValid(client.ip) || ipaddr.process(client.ip).range() !== 'unicast') return [];
  return [{ points: 1, reason: "The sending server's address has no confirmed name in DNS" }];
}

/** The built-in check: authentication and header evidence, with no look at what the words mean. */
export function scoreSpam(input: SpamInput): SpamVerdict {
  const findings = [
    ...authenticationFindings(input),
    ...serverFindings(input),
    ...input.evidence.signs.map((name) => SIGNS[name]),
  ].sort((one, other) => other.points - one.points);
  const score = Math.round(findings.reduce((sum, { points }) => sum + points, 0) * 10) / 10;
  return { score, isSpam: score >= SPAM_SCORE, reasons: findings.map(({ reason }) => reason), checkedBy: 'built-in' };
}
