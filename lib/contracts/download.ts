import { z } from 'zod';

/** The answer of an operation that gives bytes, not JSON. The file is there to give OpenAPI the type. */
export const download = (type: string) =>
  z.object({
    headers: z.record(z.string(), z.string()),
    body: z.union([z.custom<Blob | ReadableStream>(), z.file().mime(type)]),
  });
