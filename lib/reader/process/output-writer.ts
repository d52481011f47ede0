import fs from 'node:fs';
import path from 'node:path';
import { Outage, type WrittenBytes } from '@/lib/reader/protocol';
import type { Chunks } from '@/lib/webhook/formats/shared/body';

const MB = 1024 * 1024;
const MAX_MEMORY_BYTES = 256 * 1024;
/** The disk may be PostgreSQL's too, which stops when it is full. */
const MIN_FREE_BYTES = 64 * MB;
const MEASURE_EVERY_BYTES = 8 * MB;

/** Gathers a task's bytes, and moves them to a scratch file when they outgrow memory. Dispose of it after `finish`. */
export class OutputWriter {
  private chunks: Buffer[] = [];
  private length = 0;
  private writtenLength = 0;
  private measureAt = 0;
  private descriptor?: number;
  private isFinished = false;

  constructor(private readonly file: string) {}

  write(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.length += chunk.length;
    if (this.length - this.writtenLength > MAX_MEMORY_BYTES) this.flush();
  }

  finish(): WrittenBytes {
    if (this.descriptor === undefined) return Buffer.concat(this.chunks, this.length);
    this.flush();
    this.isFinished = true;
    return { file: this.file, length: this.length };
  }

  [Symbol.dispose](): void {
    if (this.descriptor === undefined) return;
    fs.closeSync(this.descriptor);
    if (!this.isFinished) fs.rmSync(this.file, { force: true });
  }

  private flush(): void {
    const folder = path.dirname(this.file);
    try {
      if (this.descriptor === undefined) {
        fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
        this.descriptor = fs.openSync(this.file, 'wx', 0o600);
      }
      if (this.length >= this.measureAt) {
        const { bavail, bsize } = fs.statfsSync(folder);
        if (bavail * bsize < MIN_FREE_BYTES) throw new Error('the disk is nearly full');
        this.measureAt = this.length + MEASURE_EVERY_BYTES;
      }
      this.writtenLength += fs.writevSync(this.descriptor, this.chunks.splice(0));
      if (this.writtenLength < this.length) throw new Error('the disk is full');
    } catch (error) {
      throw new Outage(`Could not write in ${folder}: ${(error as Error).message}`);
    }
  }
}

export async function writeAll(writer: OutputWriter, chunks: Chunks): Promise<WrittenBytes> {
  using output = writer;
  for await (const chunk of chunks) output.write(chunk);
  return output.finish();
}
