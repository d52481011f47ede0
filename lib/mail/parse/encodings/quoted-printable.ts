import { CR, type Decoder, joinBytes, LF, MAX_LINE_BYTES, NO_BYTES, SPACE, TAB } from './decoder';

const EQUALS = 0x3d;
const HEX_VALUES = Int8Array.from({ length: 256 }, (_, byte) => {
  const value = parseInt(String.fromCharCode(byte), 16);
  return Number.isNaN(value) ? -1 : value;
});

/**
 * RFC 2045 section 6.7. A malformed escape stays as it is. So does a space at the end of a line, since senders
 * of format=flowed leave theirs unescaped.
 */
export class QuotedPrintableDecoder implements Decoder {
  private held = NO_BYTES;

  write(chunk: Buffer): Buffer {
    return this.decode(joinBytes(this.held, chunk), false);
  }

  end(): Buffer {
    return this.held.length ? this.decode(this.held, true) : NO_BYTES;
  }

  private decode(input: Buffer, isLast: boolean): Buffer {
    const size = input.length;
    const output = Buffer.allocUnsafe(size);
    let length = 0;
    let at = 0;
    while (at < size) {
      const byte = input[at]!;
      if (byte !== EQUALS) {
        output[length++] = byte;
        at++;
        continue;
      }
      const escaped = at + 2 < size ? (HEX_VALUES[input[at + 1]!]! << 4) | HEX_VALUES[input[at + 2]!]! : -1;
      if (escaped >= 0) {
        output[length++] = escaped;
        at += 3;
        continue;
      }
      let next = at + 1;
      while (next < size && next - at < MAX_LINE_BYTES && isPadding(input[next]!)) next++;
      if (!isLast && (next === size || at + 2 >= size)) break;
      if (next === size || input[next] === LF) at = next + 1;
      else output[length++] = input[at++]!;
    }
    this.held = at < size ? input.subarray(at) : NO_BYTES;
    return output.subarray(0, length);
  }
}

const isPadding = (byte: number) => byte === CR || byte === SPACE || byte === TAB;
