import { type Decoder, NO_BYTES } from './decoder';

/**
 * Node's decoder skips line ends at native speed but does not tell how many characters it had left over.
 * This group, decoded after them, shows it by where its one set sextet lands.
 */
const PROBE = 'AAA/';

/** Base64 as it is really sent: any line length, stray characters, and padding in the middle. */
export class Base64Decoder implements Decoder {
  private held = '';

  write(chunk: Buffer): Buffer {
    const text = chunk.toString('latin1');
    // Whole lines are nearly always whole groups, which Node decodes fastest.
    const cut = text.lastIndexOf('\n') + 1 || text.length;
    const decoded = this.decode(this.held + text.slice(0, cut));
    this.held += text.slice(cut);
    return decoded;
  }

  end(): Buffer {
    return this.held ? this.decode(`${this.held}=`) : NO_BYTES;
  }

  private decode(text: string): Buffer {
    const probed = text + PROBE;
    const output = Buffer.allocUnsafe(Math.ceil((probed.length * 3) / 4));
    let length = 0;
    let from = 0;
    // Node stops at padding, but list servers append further base64 after it.
    for (let padding; (padding = probed.indexOf('=', from)) >= 0; from = padding + 1) {
      if (padding > from) length += output.write(probed.slice(from, padding), length, 'base64');
    }
    const written = output.write(probed.slice(from), length, 'base64');
    const spare = written % 3;
    const leftOver = spare ? spare + 1 : Number(output[length + written - 1] === 0);
    length += written - spare - 3;
    this.held = output.toString('base64', length, length + 3).slice(0, leftOver);
    return output.subarray(0, length);
  }
}
