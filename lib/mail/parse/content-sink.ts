import { createDecoder } from './encodings/transfer-encoding';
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
  let overflow: ContentSink | undefined;
  return {
    write(chunk) {
      const length = allowance.takeBodyBytes(chunk.length);
      if (length < chunk.length && !overflow) {
        overflow = measureContent(part);
        chunks.forEach(overflow.write);
      }
      overflow?.write(chunk);
      if (length) chunks.push(length < chunk.length ? chunk.subarray(0, length) : chunk);
    },
    end() {
      overflow?.end();
      part.content = Buffer.concat(chunks);
    },
  };
}

/** Measures a file with the decoder that will serve it, so that the size is exact however broken the encoding is. */
export function measureContent(part: Part): ContentSink {
  const decoder = createDecoder(part.encoding);
  return {
    write: (chunk) => void (part.sizeBytes += decoder.write(chunk).length),
    end: () => void (part.sizeBytes += decoder.end().length),
  };
}
