import { statfs } from 'node:fs/promises';
import { config } from '@/lib/infra/config';

/** Enough for PostgreSQL to finish what it has begun, and for the messages that are coming in. */
const RESERVE_BYTES = 256 * 1024 * 1024;
const RECHECK_MS = 1000;

let last: { at: number; room: Promise<boolean> } | undefined;

async function measure(): Promise<boolean> {
  const { privateDatabase, dataDir, store, smtp } = config();
  const folders = [...(privateDatabase ? [dataDir] : []), ...(store.kind === 'folder' ? [store.path] : [])];
  // A folder that cannot be measured will fail the write itself.
  const disks = await Promise.all(folders.map((folder) => statfs(folder).catch(() => undefined)));
  return disks.every((disk) => !disk || disk.bavail * disk.bsize > RESERVE_BYTES + smtp.maxMessageBytes);
}

export function hasDiskRoom(): Promise<boolean> {
  const now = performance.now();
  if (!last || now - last.at > RECHECK_MS) last = { at: now, room: measure() };
  return last.room;
}
