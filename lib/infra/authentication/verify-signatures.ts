import { pipeline } from 'node:stream/promises';
import type { ARCData, DKIMResult } from 'mailauth';
import { arc } from 'mailauth/lib/arc/index.js';
import type { Authentication, AuthenticationResult } from '@/lib/contracts/verdicts';
import { isNoRecord, type Resolve } from '@/lib/infra/dns';
import { domainOf } from '@/lib/mail/address-domain';
import { messageChunks, UnreadableMessage } from '@/lib/mail/message-chunks';
import type { RawMessage } from '@/lib/mail/parsed-email';
import { BoundedVerifier } from './bounded-verifier';
import { forMailauth, toResult } from './mailauth';
import { resolverOf, type SigningKeys } from './signing-keys';

/** Plain data, to pass from the reader. */
export interface SignatureResults {
  /** One for each signature that was checked. */
  dkim: Authentication['dkim'][];
  arc: Authentication['arc'];
}

export const UNVERIFIABLE: SignatureResults = { dkim: [{ result: 'permerror' }], arc: { result: 'none' } };

function signerOf(domain: unknown): { domain?: string } {
  const name = typeof domain === 'string' ? domainOf(`@${domain}`) : undefined;
  return name ? { domain: name } : {};
}

/** mailauth says "neutral" in several cases for which RFC 8601 section 2.7.1 has a word of its own. */
function dkimResult({ status }: DKIMResult): AuthenticationResult {
  // The l= tag left the end of the body unsigned, so anyone could have written it (RFC 6376 section 8.2).
  if (status.result === 'pass' && status.underSized) return 'policy';
  if (status.result !== 'neutral') return toResult(status.result);
  if (status.comment === 'body hash did not verify') return 'fail';
  return status.comment?.includes('key') ? 'permerror' : 'neutral';
}

async function checkArc(chain: ARCData, resolve: Resolve): Promise<Authentication['arc']> {
  // ARC calls every fault "fail" (RFC 8617 section 5.2.1), but a route should wait for DNS to come back.
  let dnsFailed = false;
  const watchingFailures: Resolve = (name, type) =>
    resolve(name, type).catch((error: unknown) => {
      dnsFailed ||= !isNoRecord(error);
      throw error;
    });
  const { status, signature, authenticationResults } = await arc(chain, { resolver: forMailauth(watchingFailures) });

  if (status.result === 'none') return { result: 'none' };
  // The seal covers the forwarder's findings; the message signature beside it may name any other domain.
  const sealer = signerOf(chain.lastEntry?.['arc-seal']?.parsed?.d?.value);
  if (status.result !== 'pass') {
    dnsFailed ||= signature ? signature.status.result === 'temperror' : false;
    return { result: dnsFailed ? 'temperror' : 'fail', ...sealer };
  }
  const { spf, dmarc } = authenticationResults ?? {};
  return { result: 'pass', ...sealer, original: { spf: toResult(spf?.result), dmarc: toResult(dmarc?.result) } };
}

/** Verifies DKIM and ARC in one streaming pass. Rejects only when the message cannot be read from its store. */
export async function verifySignatures(raw: RawMessage, keys: SigningKeys): Promise<SignatureResults> {
  const resolve = resolverOf(keys);
  const verifier = new BoundedVerifier(resolve);

  try {
    await pipeline(messageChunks(raw), verifier);
  } catch (error) {
    if (error instanceof UnreadableMessage) throw error.cause;
    return UNVERIFIABLE;
  }

  const dkim = verifier.results
    .filter(({ status }) => status.result !== 'none')
    .map((signature) => ({ result: dkimResult(signature), ...signerOf(signature.signingDomain) }));
  // "none" would say that there was no signature, when there was one that made no sense.
  if (dkim.length === 0 && verifier.sawSignature) dkim.push({ result: 'neutral' });

  return { dkim, arc: await checkArc(verifier.arc, resolve) };
}
