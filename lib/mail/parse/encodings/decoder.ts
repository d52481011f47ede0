/** Undoes a transfer encoding piece by piece. The result never depends on where the pieces were cut. */
export interface Decoder {
  write(chunk: Buffer): Buffer;
  end(): Buffer;
}

export const NO_BYTES: Buffer = Buffer.alloc(0);
export const TAB = 0x09;
export const LF = 0x0a;
export const CR = 0x0d;
export const SPACE = 0x20;

/** RFC 5322 section 2.1.1, with the line end. */
export const MAX_LINE_BYTES = 1000;

const MAX_PIECE_BYTES = 256 * 1024;

/** A decoder's output is as large as its input, and for uuencode up to 32 times that, so it is fed in pieces. */
export function* piecesOf(chunk: Buffer): Iterable<Buffer> {
  for (let at = 0; at < chunk.length; at += MAX_PIECE_BYTES) yield chunk.subarray(at, at + MAX_PIECE_BYTES);
}

/** Copies only when there is something on both sides. */
export function joinBytes(first: Buffer, second: Buffer): Buffer {
  if (!first.length) return second;
  return second.length ? Buffer.concat([first, second]) : first;
}
