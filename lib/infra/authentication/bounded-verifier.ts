import { DkimVerifier, type MessageHeaders } from 'mailauth/lib/dkim/dkim-verifier.js';
import type { Resolve } from '@/lib/infra/dns';
import { forMailauth } from './mailauth';

/** Each signature may cost a look-up and a pass over the body. RFC 6376 section 6.1 allows a limit. */
const MAX_SIGNATURES = 8;
const MAX_HEADER_BYTES = 1024 * 1024;

/** mailauth's DKIM verifier, with a limit on the work that one message can ask for. */
export class BoundedVerifier extends DkimVerifier {
  sawSignature = false;
  readonly #resolve: Resolve;

  constructor(resolve: Resolve) {
    // RFC 8301: SHA-1 signatures prove nothing.
    super({ resolver: forMailauth(resolve), rejectRsaSha1: true });
    this.#resolve = resolve;
  }

  protected override processChunk(chunk: Buffer): Promise<void> {
    if (this.headerBytes > MAX_HEADER_BYTES) throw new Error('The header is too large to verify.');
    return super.processChunk(chunk);
  }

  protected override async messageHeaders(headers: MessageHeaders): Promise<void> {
    const count = headers.parsed.filter(({ key }) => key === 'dkim-signature').length;
    this.sawSignature = count > 0;
    // Forwarders sign on top, so the lowest signatures, which are kept, are the author's.
    let surplus = count - MAX_SIGNATURES;
    headers.parsed = headers.parsed.filter(({ key }) => key !== 'dkim-signature' || surplus-- <= 0);
    await super.messageHeaders(headers);

    // mailauth asks for keys one by one, after the body. Asked for now, a slow one cannot use up the others' time.
    for (const { selector, signingDomain, skip } of this.signatureHeaders) {
      if (!skip) this.#resolve(`${selector}._domainkey.${signingDomain}`, 'TXT').catch(() => {});
    }
  }
}
