import { NO_BYTES } from '@/lib/mail/parse/encodings/decoder';

/** The bytes are not what their format promises. Unlike a failure to read them, this is the sender's fault. */
export class MalformedError extends Error {}

/** Reads a binary format front to back from a stream, holding only what is asked for. */
export class ByteReader {
  offset = 0;
  private chunk = NO_BYTES;
  private readonly chunks: AsyncIterator<Buffer>;

  constructor(source: AsyncIterable<Buffer>) {
    this.chunks = source[Symbol.asyncIterator]();
  }

  async read(length: number): Promise<Buffer> {
    const pieces: Buffer[] = [];
    await this.pass(length, pieces);
    return pieces.length === 1 ? pieces[0]! : Buffer.concat(pieces);
  }

  async uint32(): Promise<number> {
    return (await this.read(4)).readUInt32LE();
  }

  skipTo(offset: number): Promise<void> {
    return this.pass(offset - this.offset);
  }

  async close(): Promise<void> {
    await this.chunks.return?.();
  }

  private async pass(length: number, pieces?: Buffer[]): Promise<void> {
    if (length < 0) throw new MalformedError();
    for (const end = this.offset + length; this.offset < end;) {
      if (!this.chunk.length) {
        const next = await this.chunks.next();
        if (next.done) throw new MalformedError();
        this.chunk = next.value;
      }
      const count = Math.min(this.chunk.length, end - this.offset);
      pieces?.push(this.chunk.subarray(0, count));
      this.chunk = this.chunk.subarray(count);
      this.offset += count;
    }
  }
}
