export interface BlobWriter {
  /** One call at a time. */
  write(chunks: Buffer[]): Promise<void>;
  /** Resolves once the blob would survive a power cut. */
  commit(): Promise<void>;
  abort(): Promise<void>;
}

/** Where large messages are kept. A key is an id. */
export interface Store {
  create(key: string): BlobWriter;
  /** `end` is exclusive. */
  read(key: string, start: number, end: number): AsyncIterable<Buffer>;
  remove(key: string): Promise<void>;
}
