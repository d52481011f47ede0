import { SMTPStream } from 'smtp-server/lib/smtp-stream.js';

const DOT = 0x2e;
/** Left to smtp-server, which keeps the last bytes for the next chunk and waits when the reader is behind. */
const TAIL_BYTES = 8;
const WORTHWHILE_BYTES = 4096;

/** smtp-server copies and inspects every byte of DATA. A chunk without a dot, as all of base64 is, can neither end it nor need unstuffing. */
export class DataReader extends SMTPStream {
  override _feedDataStream(chunk: Buffer, done: (error?: Error | null) => void): void {
    const held = this._lastBytes || Buffer.alloc(0);
    if (chunk.length < WORTHWHILE_BYTES || !this._dataStream?.writable || held.includes(DOT) || chunk.includes(DOT))
      return super._feedDataStream(chunk, done);
    this._lastBytes = false;
    this._countDataBytes(held.length + chunk.length - TAIL_BYTES);
    this._dataStream.write(held);
    this._dataStream.write(chunk.subarray(0, -TAIL_BYTES));
    super._feedDataStream(chunk.subarray(-TAIL_BYTES), done);
  }
}
