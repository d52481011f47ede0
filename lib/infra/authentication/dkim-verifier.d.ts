// mailauth ships no types for the class behind its dkimVerify().
declare module 'mailauth/lib/dkim/dkim-verifier.js' {
  import type { Writable } from 'node:stream';
  import type { ARCData, DKIMResult, DKIMVerifyOptions } from 'mailauth';

  export interface MessageHeaders {
    parsed: { key: string | null; line: Buffer }[];
  }

  export class DkimVerifier extends Writable {
    constructor(options: DKIMVerifyOptions);
    results: DKIMResult[];
    arc: ARCData;
    protected headerBytes: number;
    protected headerChunks: Buffer[];
    protected emitHeaders(lastChunk?: Buffer): Promise<void>;
    protected processChunk(chunk: Buffer): Promise<void>;
    protected messageHeaders(headers: MessageHeaders): Promise<void>;
  }
}
