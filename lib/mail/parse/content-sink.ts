import { piecesOf } from './encodings/decoder';
import { createDecoder } from './encodings/transfer-encoding';
import { MAX_UU_GROWTH } from './encodings/uuencode';
import type { Allowance } from './limits';
import type { Part } from './part';

/** Takes a part's content as the scanner passes it. */
export interface ContentSink {
  write(chunk: Buffer): void;
  end(): void;
}

/** Keeps a body's bytes, still encoded. Past the limit the body becomes a file too, and so is measured. */
export function keepContent(part: Part, allowance: Allowance): ContentSink {
  const chunks: Buffer[] = [];
  // Only uuencode can decode to more than was sent, and that counts towards the limit too.
  let measure = part.encoding === 'uuencode' ? measureContent(part) : undefined;
  return {
    write(chunk) {
      const length = allowance.takeBodyBytes(chunk.length);
      if (length < chunk.length && !measure) {
        measure = measureContent(part);
        chunks.forEach(measure.write);
      }
      measure?.write(chunk);
      if (length) chunks.push(length < chunk.length ? chunk.subarray(0, length) : chunk);
    },
    end() {
      measure?.end();
      const content = Buffer.concat(chunks);
      const growth = part.encoding === 'uuencode' ? Math.max(0, part.sizeBytes - content.length) : 0;
      const allowed = allowance.takeBodyBytes(growth);
      part.content = allowed < growth ? content.subarray(0, (content.length + allowed) / MAX_UU_GROWTH) : content;
    },
  };
}

/** Measures a file with the decoder that will serve it, so that the size is exact however broken the encoding is. */
export function measureContent(part: Part): ContentSink {
  const decoder = createDecoder(part.encoding);
  return {
    write(chunk) {
      for (const piece of piecesOf(chunk)) part.sizeBytes += decoder.write(piece).length;
    },
    end: () => void (part.sizeBytes += decoder.end().length),
  };
}
