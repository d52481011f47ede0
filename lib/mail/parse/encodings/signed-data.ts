import { type Decoder, joinBytes, NO_BYTES } from './decoder';

const CONSTRUCTED = 0x20;
const OCTET_STRING = 0x04;
const SIGNED_DATA_OID = Buffer.from('06092a864886f70d010702', 'hex');
/** RFC 5652 sections 3, 5.1 and 5.2: ContentInfo, its content, SignedData, encapContentInfo, eContent. */
const CONTENT_PATH = [0x30, 0xa0, 0x30, 0x30, 0xa0];
const MAX_DEPTH = 16;

/**
 * Gives the content inside a CMS SignedData, in DER or in the pieces of streamed BER, and nothing for any other
 * input. It checks no signature. ASN.1 libraries need their whole input in memory, which a large message never is.
 */
export class SignedDataDecoder implements Decoder {
  private held = NO_BYTES;
  private offset = 0;
  private readonly ancestors: { tag: number; end: number }[] = [];
  private value = { remaining: 0, isContent: false };
  private isSigned = false;
  private isDone = false;

  write(chunk: Buffer): Buffer {
    const input = joinBytes(this.held, chunk);
    const output = Buffer.allocUnsafe(input.length);
    let length = 0;
    let at = 0;
    while (at < input.length && !this.isDone) {
      const count = Math.min(this.value.remaining, input.length - at);
      if (this.value.isContent) length += input.copy(output, length, at, at + count);
      this.value.remaining -= count;
      const used = count || this.readElementStart(input, at);
      if (!used) break;
      at += used;
    }
    this.held = this.isDone ? NO_BYTES : input.subarray(at);
    this.offset += at;
    return output.subarray(0, length);
  }

  end(): Buffer {
    return NO_BYTES;
  }

  /** X.690 section 8.1. Returns the bytes used: none when more are needed. */
  private readElementStart(input: Buffer, at: number): number {
    while ((this.ancestors.at(-1)?.end ?? Infinity) <= this.offset + at) this.leave();
    const tag = input[at]!;
    const first = input[at + 1] ?? 0;
    const lengthBytes = first > 0x80 ? first - 0x80 : 0;
    if (lengthBytes > 6 || this.ancestors.length > MAX_DEPTH) this.isDone = true;
    if (this.isDone || at + 2 + lengthBytes > input.length) return 0;
    if (this.ancestors.length === 1 && !this.isSigned) {
      if (at + SIGNED_DATA_OID.length > input.length) return 0;
      this.isSigned = input.subarray(at, at + SIGNED_DATA_OID.length).equals(SIGNED_DATA_OID);
      this.isDone = !this.isSigned;
    }

    const length = lengthBytes ? input.readUIntBE(at + 2, lengthBytes) : first;
    const end = first === 0x80 ? Infinity : this.offset + at + 2 + lengthBytes + length;
    if (tag === 0) this.leave();
    else if (tag & CONSTRUCTED) this.ancestors.push({ tag, end });
    else this.value = { remaining: length, isContent: tag === OCTET_STRING && this.isInContent() };
    return 2 + lengthBytes;
  }

  private isInContent(): boolean {
    return CONTENT_PATH.every((tag, depth) => this.ancestors[depth]?.tag === tag);
  }

  private leave(): void {
    if (this.ancestors.length === CONTENT_PATH.length && this.isInContent()) this.isDone = true;
    this.ancestors.pop();
  }
}
