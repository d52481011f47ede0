import { type Decoder, NO_BYTES } from './decoder';

/**
 * Node's decoder skips line ends at native speed but does not tell how many characters it had left over.
 * This group, decoded after them, shows it by where its one set sextet lands.
 */
const PROBE = 'AAA/';

/** Longer strings fall out of V8's young heap, which makes decoding three times as slow. */
const PIECE_BYTES = 64 * 1024;

const AFTER_GAP = /[^= \t\r\n]/g;

/** Base64 as it is really sent: any line length, stray characters, and padding in the middle. */
export class Base64Decoder implements Decoder {
  private held = '';
  private place: 'data' | 'padding' | 'ended' = 'data';
  private output = NO_BYTES;
  private length = 0;

  write(chunk: Buffer): Buffer {
    this.output = Buffer.allocUnsafe(Math.ceil(((this.held.length + chunk.length + PROBE.length) * 3) / 4));
    this.length = 0;
    for (let at = 0; at < chunk.length && this.place !== 'ended'; at += PIECE_BYTES) {
      const text = chunk.toString('latin1', at, at + PIECE_BYTES);
      // Whole lines are nearly always whole groups, which Node decodes fastest.
      const cut = text.lastIndexOf('\n') + 1 || text.length;
      this.decode(this.held + text.slice(0, cut) + PROBE);
      this.held += text.slice(cut);
    }
    return this.output.subarray(0, this.length);
  }

  end(): Buffer {
    return this.write(Buffer.from('='));
  }

  /** After padding, list servers append their footer: as more base64, which is read, or as plain text, which is not. */
  private decode(text: string): void {
    const end = text.length - PROBE.length;
    let at = 0;
    for (;;) {
      if (this.place === 'padding') {
        AFTER_GAP.lastIndex = at;
        at = AFTER_GAP.exec(text)!.index;
        this.held = text.charAt(end - 1);
        if (at === end) return;
        this.place = /^[=\n][a-z0-9+/]/i.test(text.slice(at - 1, at + 1)) ? 'data' : 'ended';
        if (this.place === 'ended') return;
      }
      const padding = text.indexOf('=', at);
      if (padding < 0) return this.decodeProbed(text.slice(at));
      this.length += this.output.write(text.slice(at, padding), this.length, 'base64');
      this.place = 'padding';
      at = padding;
    }
  }

  private decodeProbed(text: string): void {
    const written = this.output.write(text, this.length, 'base64');
    const spare = written % 3;
    const leftOver = spare ? spare + 1 : Number(this.output[this.length + written - 1] === 0);
    this.length += written - spare - 3;
    this.held = this.output.toString('base64', this.length, this.length + 3).slice(0, leftOver);
  }
}
