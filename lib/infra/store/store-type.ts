export interface BlobWriter {
  /** One call at a time. */
  write(chunks: Buffer[]): Promise<void>;
  /** Resolves once the blob would survive a power cut. */
  commit(): Promise<void>;
  abort(): Promise<void>;
}

/** Where large messages are kept. A key is an id. */
export interface Store {
  /** How to name it to an operator. */
  name: string;
  create(key: string): BlobWriter;
  /** `end` is exclusive. A blob that is missing or too short is an error. */
  read(key: string, start: number, end: number): AsyncIterable<Buffer>;
  /** Undefined when there is no such blob. */
  sizeOf(key: string): Promise<number | undefined>;
  remove(key: string): Promise<void>;
  /** Every key, a page at a time. Files that Mailslot did not name are passed over. */
  list(): AsyncIterable<string[]>;
  /** Frees what writers that died before this time left behind, and that `list` does not show. */
  dropUnfinished(before: Date): Promise<void>;
  /** The id that pairs this store with a database, if it has one. */
  readMark(): Promise<string | undefined>;
  /** Leaves an existing mark as it is. */
  writeMark(storeId: string): Promise<void>;
}
