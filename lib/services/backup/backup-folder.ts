import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { config } from '@/lib/infra/config';
import { folderStore } from '@/lib/infra/store/folder-store';

const manifest = z.object({
  format: z.literal(1),
  id: z.string(),
  takenAt: z.iso.datetime(),
  migrations: z.array(z.string()),
  secretCheck: z.string(),
  /** Emails that are in the tables, and were deleted before their messages could be copied. */
  deleted: z.array(z.string()),
  /** Emails whose messages the store did not have. */
  lost: z.array(z.string()),
});
export type Manifest = z.infer<typeof manifest>;

/** The parts of a backup. The manifest is written last, so only a whole backup has one. */
export const backupFolder = (root: string) => ({
  root,
  manifestFile: path.join(root, 'manifest.json'),
  secretFile: path.join(root, 'secret'),
  tablesFolder: path.join(root, 'database'),
  tableFile: (table: string) => path.join(root, 'database', `${encodeURIComponent(table)}.gz`),
  store: folderStore(path.join(root, 'store')),
});
export type BackupFolder = ReturnType<typeof backupFolder>;

export function readManifest({ root, manifestFile }: BackupFolder): Manifest {
  if (!fs.existsSync(manifestFile)) throw new Error(`${root} is not a finished backup: it has no manifest.json.`);
  try {
    return manifest.parse(JSON.parse(fs.readFileSync(manifestFile, 'utf8')));
  } catch (cause) {
    throw new Error(`${manifestFile} is damaged, or comes from a newer release.`, { cause });
  }
}

/** The file of the secret in use, unless MAILSLOT_SECRET gives it. */
export function generatedSecretFile(): string | undefined {
  const file = path.join(config().dataDir, 'secret');
  return fs.existsSync(file) && fs.readFileSync(file, 'utf8').trim() === config().secret ? file : undefined;
}
