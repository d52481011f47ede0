import type { AttachmentPosition, RawMessage } from '@/lib/mail/parsed-email';
import { piecesOf } from './encodings/decoder';
import { createDecoder } from './encodings/transfer-encoding';

/** The decoded bytes at a recorded position. Only that range of the raw message is read, and nothing is parsed. */
export async function* readAttachment(raw: RawMessage, position: AttachmentPosition): AsyncIterable<Buffer> {
  const { start, end, encoding, within } = position;
  const encoded = within ? slice(readAttachment(raw, within), start, end) : readRange(raw, start, end);
  const decoder = createDecoder(encoding);
  for await (const chunk of encoded) {
    for (const piece of piecesOf(chunk)) {
      const decoded = decoder.write(piece);
      if (decoded.length) yield decoded;
    }
  }
  const rest = decoder.end();
  if (rest.length) yield rest;
}

/** The position of a range of what `outer` decodes to. Where that decoding changes nothing, it is left out. */
export function positionWithin(
  outer: AttachmentPosition | undefined,
  start: number,
  end: number,
  encoding: string,
): AttachmentPosition {
  if (!outer) return { start, end, encoding };
  if (outer.encoding !== 'binary') return { start, end, encoding, within: outer };
  return positionWithin(outer.within, outer.start + start, outer.start + end, encoding);
}

export function readRange(raw: RawMessage, start: number, end: number): AsyncIterable<Buffer> | Buffer[] {
  if (end <= start) return [];
  return Buffer.isBuffer(raw) ? [raw.subarray(start, end)] : raw.read(start, end);
}

async function* slice(chunks: AsyncIterable<Buffer>, start: number, end: number): AsyncIterable<Buffer> {
  let offset = 0;
  for await (const chunk of chunks) {
    if (offset + chunk.length > start) yield chunk.subarray(Math.max(0, start - offset), end - offset);
    offset += chunk.length;
    if (offset >= end) return;
  }
}
