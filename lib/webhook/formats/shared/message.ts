import { isUtf8 } from 'node:buffer';
import { readRange } from '@/lib/mail/parse/read-attachment';
import { sizeOf, type RawMessage } from '@/lib/mail/parsed-email';
import type { Chunks } from './body';
import type { BytesPart } from './form';

export const readWhole = (raw: RawMessage): Chunks => readRange(raw, 0, sizeOf(raw));

export async function areUtf8(chunks: Chunks): Promise<boolean> {
  let held: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = held.length ? Buffer.concat([held, chunk]) : chunk;
    // The last character may be cut, so it waits for the next chunk. At most three bytes continue one.
    let end = bytes.length;
    while (end > 0 && bytes.length - end < 3 && bytes.readUint8(end - 1) >> 6 === 0b10) end--;
    if (end > 0 && bytes.readUint8(end - 1) >= 0xc0) end--;
    if (!isUtf8(bytes.subarray(0, end))) return false;
    held = bytes.subarray(end);
  }
  return isUtf8(held);
}

/**
 * The message's bytes, unchanged, as a form field. Rails refuses a field that is not valid in its charset, and others
 * damage it, so one that is not UTF-8 is labelled with the charset in which every byte is a character.
 */
export async function messagePart(name: string, raw: RawMessage, before = ''): Promise<BytesPart> {
  const contentType = (await areUtf8(readWhole(raw))) ? undefined : 'text/plain; charset=iso-8859-1';
  return { name, contentType, content: [before, () => readWhole(raw)] };
}
