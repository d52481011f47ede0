import { DkimVerifier, type MessageHeaders } from 'mailauth/lib/dkim/dkim-verifier.js';
import type { Resolve } from '@/lib/infra/dns';
import { MAX_HEADER_BYTES } from '@/lib/mail/parse/limits';
import { forMailauth } from './mailauth';
import { MAX_SIGNATURES } from './signing-keys';

// mailauth's time grows with the square of each of these.
const MAX_HEADER_LINES = 5_000;
const MAX_WHITE_SPACE_RUN = 1_000;
const MAX_FIELDS = 2_000;
const MAX_SIGNATURE_BYTES = 8 * 1024;
const TOO_LARGE = 'The header is too large to verify.';

/** mailauth's DKIM verifier, with a limit on the work that one message can ask for. */
export class BoundedVerifier extends DkimVerifier {
  sawSignature = false;

  constructor(resolve: Resolve) {
    // RFC 8301: SHA-1 signatures prove nothing.
    super({ resolver: forMailauth(resolve), rejectRsaSha1: true });
  }

  protected override processChunk(chunk: Buffer): Promise<void> {
    if (this.headerBytes > MAX_HEADER_BYTES) throw new Error(TOO_LARGE);
    return super.processChunk(chunk);
  }

  protected override emitHeaders(lastChunk?: Buffer): Promise<void> {
    const header = Buffer.concat([...this.headerChunks, lastChunk ?? Buffer.alloc(0)]).toString('latin1');
    const hasLongRun = header.match(/\s{4,}/g)?.some((run) => run.length > MAX_WHITE_SPACE_RUN);
    if (hasLongRun || header.split('\n').length > MAX_HEADER_LINES) throw new Error(TOO_LARGE);
    return super.emitHeaders(lastChunk);
  }

  protected override async messageHeaders(headers: MessageHeaders): Promise<void> {
    const isOversized = ({ key, line }: MessageHeaders['parsed'][number]) =>
      (key === 'dkim-signature' || key === 'arc-message-signature') && line.length > MAX_SIGNATURE_BYTES;
    if (headers.parsed.length > MAX_FIELDS || headers.parsed.some(isOversized)) throw new Error(TOO_LARGE);

    const count = headers.parsed.filter(({ key }) => key === 'dkim-signature').length;
    this.sawSignature = count > 0;
    // Forwarders sign on top, so the lowest signatures, which are kept, are the author's.
    let surplus = count - MAX_SIGNATURES;
    headers.parsed = headers.parsed.filter(({ key }) => key !== 'dkim-signature' || surplus-- <= 0);
    await super.messageHeaders(headers);
  }
}
