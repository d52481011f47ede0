import type { Body } from '@/lib/webhook/event';

/** Longer strings fall out of V8's young heap, which doubles their cost. */
export const SLICE_LENGTH = 64 * 1024;

export type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

/** A stretch of a body. A function makes its bytes only when their turn comes. */
export type Piece = string | (() => Chunks);

export async function* chunksOf(pieces: Piece[]): AsyncIterable<Buffer> {
  let text = '';
  for (const piece of pieces) {
    if (typeof piece === 'string') text += piece;
    else {
      if (text) yield Buffer.from(text);
      text = '';
      yield* piece();
    }
  }
  if (text) yield Buffer.from(text);
}

export const collect = async (chunks: Chunks) => Buffer.concat(await Array.fromAsync(chunks));

export function bodyOf(pieces: Piece[]): Body {
  return () => chunksOf(pieces);
}

/** A long text is escaped a slice at a time, since escaping can make it nine times as long. */
export function textPiece(text: string, escape = (slice: string) => slice): Piece {
  if (text.length <= SLICE_LENGTH) return escape(text);
  return function* () {
    for (let start = 0, end; start < text.length; start = end) {
      end = start + SLICE_LENGTH;
      if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
      yield Buffer.from(escape(text.slice(start, end)));
    }
  };
}

/** Base64, a few groups of `groupBytes` at a time, so that only the end is padded. A multiple of 3 is needed. */
export async function* base64Of(chunks: Chunks, groupBytes = 3): AsyncIterable<string> {
  const step = groupBytes * Math.floor(SLICE_LENGTH / groupBytes);
  let held: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = held.length ? Buffer.concat([held, chunk]) : chunk;
    const whole = bytes.length - (bytes.length % groupBytes);
    for (let start = 0; start < whole; start += step)
      yield bytes.toString('base64', start, Math.min(start + step, whole));
    held = bytes.subarray(whole);
  }
  if (held.length) yield held.toString('base64');
}
