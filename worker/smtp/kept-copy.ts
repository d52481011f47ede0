const MAX_MESSAGE_BYTES = 2 * 1024 * 1024;
const MAX_BYTES_IN_ALL = 48 * 1024 * 1024;

let bytesInAll = 0;

/** An incoming message, while it is of middling size and there is room, so that processing need not read it back from the store. */
export class KeptCopy {
  private chunks?: Buffer[] = [];
  private length = 0;

  add(chunk: Buffer): void {
    if (!this.chunks) return;
    this.chunks.push(chunk);
    this.length += chunk.length;
    bytesInAll += chunk.length;
    if (this.length > MAX_MESSAGE_BYTES || bytesInAll > MAX_BYTES_IN_ALL) this[Symbol.dispose]();
  }

  /** Nothing, unless all of it was kept. */
  bytes(): Buffer | undefined {
    return this.chunks && Buffer.concat(this.chunks, this.length);
  }

  [Symbol.dispose](): void {
    bytesInAll -= this.length;
    this.length = 0;
    this.chunks = undefined;
  }
}
