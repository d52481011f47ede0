import { createReadStream } from 'node:fs';
import { mkdir, open, rm, type FileHandle } from 'node:fs/promises';
import path from 'node:path';
import type { BlobWriter, Store } from './store-type';

const READ_CHUNK_BYTES = 512 * 1024;

async function syncFolder(folder: string): Promise<void> {
  const handle = await open(folder, 'r');
  await handle.sync().finally(() => handle.close());
}

function fileWriter(root: string, file: string): BlobWriter {
  const folder = path.dirname(file);
  let opening: Promise<FileHandle> | undefined;
  const handle = () =>
    (opening ??= mkdir(folder, { recursive: true, mode: 0o700 }).then(() => open(file, 'wx', 0o600)));

  return {
    async write(chunks) {
      const { bytesWritten } = await (await handle()).writev(chunks);
      // A disk that fills up in the middle of a write gives a short count, not an error.
      if (bytesWritten !== chunks.reduce((sum, chunk) => sum + chunk.length, 0))
        throw new Error(`Short write to ${file}`);
    },
    async commit() {
      const opened = await handle();
      // A file's name is durable only once its folder is, and that folder's name likewise.
      await Promise.all([opened.sync(), syncFolder(folder), syncFolder(root)]);
      await opened.close();
    },
    async abort() {
      await opening?.then((opened) => opened.close()).catch(() => undefined);
      await rm(file, { force: true });
    },
  };
}

export function folderStore(root: string): Store {
  // The first three digits of an id change every 17 hours.
  const fileOf = (key: string) => path.join(root, key.slice(0, 3), `${key}.eml`);
  return {
    create: (key) => fileWriter(root, fileOf(key)),
    async *read(key, start, end) {
      if (end > start) yield* createReadStream(fileOf(key), { start, end: end - 1, highWaterMark: READ_CHUNK_BYTES });
    },
    remove: (key) => rm(fileOf(key), { force: true }),
  };
}
