import type { Body } from './event';

export const SHOWN_BYTES = 256 * 1024;

/** As much of a body as is ever shown. */
export async function startOf(body: Body): Promise<Buffer> {
  if (Buffer.isBuffer(body)) return body.subarray(0, SHOWN_BYTES);
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body()) {
    chunks.push(chunk);
    if ((bytes += chunk.length) >= SHOWN_BYTES) break;
  }
  return Buffer.concat(chunks, Math.min(bytes, SHOWN_BYTES));
}

export const isShownWhole = (bodyBytes: number) => bodyBytes <= SHOWN_BYTES;
