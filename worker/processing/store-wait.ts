import type { RawMessage } from '@/lib/mail/parsed-email';

/** A flag in shared memory, by which a thread shows that it is waiting for the store. */
export type StoreWait = Int32Array;

export const newStoreWait = (): StoreWait => new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

export const isWaiting = (flag?: StoreWait) => flag !== undefined && Atomics.load(flag, 0) === 1;

/** The same message, with the flag up from each request for a piece of it until that piece has come. */
export function showingWaits(raw: RawMessage, flag?: StoreWait): RawMessage {
  if (!flag || Buffer.isBuffer(raw)) return raw;
  return {
    size: raw.size,
    async *read(start, end) {
      Atomics.store(flag, 0, 1);
      for await (const piece of raw.read(start, end)) {
        Atomics.store(flag, 0, 0);
        yield piece;
        Atomics.store(flag, 0, 1);
      }
      Atomics.store(flag, 0, 0);
    },
  };
}
