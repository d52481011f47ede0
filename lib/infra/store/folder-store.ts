import { createReadStream } from 'node:fs';
import { mkdir, open, readdir, readFile, rm, stat, type FileHandle } from 'node:fs/promises';
import path from 'node:path';
import { createOnce } from '@/lib/infra/config/data-folder';
import { blobName, keysAmong, MARK_NAME } from './layout';
import type { BlobWriter, Store } from './store-type';

const READ_CHUNK_BYTES = 512 * 1024;
const PAGE_KEYS = 1000;

async function syncFolder(folder: string): Promise<void> {
  const handle = await open(folder, 'r');
  await handle.sync().finally(() => handle.close());
}

function fileWriter(file: string, create: (file: string) => Promise<FileHandle>): BlobWriter {
  let opening: Promise<FileHandle> | undefined;
  const handle = () => (opening ??= create(file));

  return {
    async write(chunks) {
      const { bytesWritten } = await (await handle()).writev(chunks);
      // A disk that fills up in the middle of a write gives a short count, not an error.
      if (bytesWritten !== chunks.reduce((sum, chunk) => sum + chunk.length, 0))
        throw new Error(`Short write to ${file}`);
    },
    async commit() {
      const opened = await handle();
      // A file's name is durable only once its folder is.
      await Promise.all([opened.sync(), syncFolder(path.dirname(file))]);
      await opened.close();
    },
    async abort() {
      await opening?.then((opened) => opened.close()).catch(() => undefined);
      await rm(file, { force: true });
    },
  };
}

function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

export function folderStore(root: string): Store {
  const fileOf = (key: string) => path.join(root, blobName(key));
  const markFile = path.join(root, MARK_NAME);
  /** The folder whose name this process has last made durable. */
  let durableFolder: string | undefined;

  async function createFile(file: string): Promise<FileHandle> {
    const folder = path.dirname(file);
    const opened = folder === durableFolder && (await open(file, 'wx', 0o600).catch(ifMissing));
    if (opened) return opened;
    durableFolder = undefined;
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await syncFolder(root);
    durableFolder = folder;
    return open(file, 'wx', 0o600);
  }

  return {
    name: root,
    create: (key) => fileWriter(fileOf(key), createFile),
    async *read(key, start, end) {
      if (end <= start) return;
      const stream = createReadStream(fileOf(key), { start, end: end - 1, highWaterMark: READ_CHUNK_BYTES });
      yield* stream;
      if (stream.bytesRead < end - start) throw new Error(`${fileOf(key)} is cut short.`);
    },
    sizeOf: (key) => stat(fileOf(key)).then(({ size }) => size, ifMissing),
    remove: (key) => rm(fileOf(key), { force: true }),
    async *list() {
      const entries = await readdir(root, { withFileTypes: true }).catch(ifMissing);
      for (const { name } of entries?.filter((entry) => entry.isDirectory() && entry.name.length === 3) ?? []) {
        const keys = keysAmong((await readdir(path.join(root, name))).map((file) => `${name}/${file}`));
        for (let start = 0; start < keys.length; start += PAGE_KEYS) yield keys.slice(start, start + PAGE_KEYS);
      }
    },
    // An unfinished file has its final name, so `list` shows it.
    dropUnfinished: () => Promise.resolve(),
    readMark: () => readFile(markFile, 'utf8').then((text) => text.trim(), ifMissing),
    async writeMark(storeId) {
      await mkdir(root, { recursive: true, mode: 0o700 });
      createOnce(markFile, `${storeId}\n`);
      await syncFolder(path.dirname(root));
    },
  };
}
