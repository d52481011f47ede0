import type { RawMessage } from './parsed-email';

const CHUNK_BYTES = 64 * 1024;

/** Tells a fault of the store, which is its `cause`, from one of whatever the message was being piped into. */
export class UnreadableMessage extends Error {}

export async function* messageChunks(raw: RawMessage): AsyncGenerator<Buffer> {
  if (Buffer.isBuffer(raw)) {
    for (let at = 0; at < raw.length; at += CHUNK_BYTES) yield raw.subarray(at, at + CHUNK_BYTES);
    return;
  }
  // A stream that is destroyed throws its own error into this generator, at the `yield`.
  let isReading = true;
  try {
    for await (const chunk of raw.read(0, raw.size)) {
      isReading = false;
      yield chunk;
      isReading = true;
    }
  } catch (cause) {
    throw isReading ? new UnreadableMessage('The message could not be read.', { cause }) : cause;
  }
}
