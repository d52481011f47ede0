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

/** Copies only when there is something on both sides. */
export function joinBytes(first: Buffer, second: Buffer): Buffer {
  if (!first.length) return second;
  return second.length ? Buffer.concat([first, second]) : first;
}
