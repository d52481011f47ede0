import { CR, type Decoder, joinBytes, LF, MAX_LINE_BYTES, NO_BYTES } from './decoder';

export const BEGIN_LINE = /^begin [0-7]{3,4} +(\S.*)/;
export const END_LINE = /^end\s*$/;

/** A line of one character and its end can stand for 63 zeros. */
export const MAX_UU_GROWTH = 32;

const LOWEST_DIGIT = 0x20;
const HIGHEST_DIGIT = 0x60;

/** The format of POSIX uuencode. Whatever stands before `begin` or after `end` is not part of the file. */
export class UuDecoder implements Decoder {
  private held = NO_BYTES;
  private place: 'before' | 'inside' | 'after' = 'before';

  write(chunk: Buffer): Buffer {
    const input = joinBytes(this.held, chunk);
    const cut = input.lastIndexOf(LF) + 1;
    this.held = input.subarray(cut, cut + MAX_LINE_BYTES);
    return this.decode(input.subarray(0, cut));
  }

  end(): Buffer {
    return this.write(Buffer.of(LF));
  }

  private decode(lines: Buffer): Buffer {
    let output = Buffer.allocUnsafe(lines.length);
    let length = 0;
    for (let start = 0, next; start < lines.length && this.place !== 'after'; start = next) {
      next = lines.indexOf(LF, start) + 1;
      const end = lines[next - 2] === CR ? next - 2 : next - 1;
      const first = lines[start]!;
      if (first > HIGHEST_DIGIT) {
        const line = lines.toString('latin1', start, Math.min(end, start + MAX_LINE_BYTES));
        if (this.place === 'before' && BEGIN_LINE.test(line)) this.place = 'inside';
        else if (this.place === 'inside' && END_LINE.test(line)) this.place = 'after';
        continue;
      }
      // Some senders leave out `begin` in a MIME part; a full line of data shows that the file has started.
      if (this.place === 'before' && first === 0x4d && end - start === 61) this.place = 'inside';
      if (this.place === 'before' || first < LOWEST_DIGIT) continue;

      const count = (first - LOWEST_DIGIT) & 63;
      if (length + count + 2 > output.length) output = Buffer.concat([output], 2 * (length + count + 2));
      // A zero is written as a space, and relays strip spaces from the ends of lines.
      const digit = (at: number) => (at < end ? (lines[at]! - LOWEST_DIGIT) & 63 : 0);
      for (let at = start + 1, to = length; to < length + count; at += 4) {
        const group = (digit(at) << 18) | (digit(at + 1) << 12) | (digit(at + 2) << 6) | digit(at + 3);
        output[to++] = group >> 16;
        output[to++] = group >> 8;
        output[to++] = group;
      }
      length += count;
    }
    return output.subarray(0, length);
  }
}
