import fs from 'node:fs';
import path from 'node:path';
import { config } from '@/lib/infra/config';
import { createOnce, syncFolder } from '@/lib/infra/config/data-folder';
import { db } from '@/lib/infra/db';
import { appliedMigrations } from '@/lib/infra/db/migration-history';
import { newId } from '@/lib/infra/ids';
import { store } from '@/lib/infra/store';
import { checkInstallation } from '@/lib/services/installation/prepare-installation';
import { blobsOfEmails, copyBlobs, type StoredBlob } from '@/lib/services/store/copy-blobs';
import { sortMissing } from '@/lib/services/store/sort-missing';
import { backupFolder, generatedSecretFile, type BackupFolder, type Manifest } from './backup-folder';
import { dumpTables, inLongTransaction } from './tables';

function makeEmptyFolder(root: string): void {
  fs.mkdirSync(root, { recursive: true, mode: 0o700 });
  if (fs.readdirSync(root).length) throw new Error(`${root} is not empty: give a new folder for each backup.`);
  syncFolder(path.dirname(root));
}

/** One snapshot gives the tables and the list of blobs. It ends before those are copied, as it holds up vacuuming. */
const dumpDatabase = (backup: BackupFolder) =>
  inLongTransaction('ISOLATION LEVEL REPEATABLE READ READ ONLY', async (client) => {
    const migrations = await appliedMigrations(client);
    await dumpTables(client, backup);
    const blobs: StoredBlob[] = [];
    for await (const blob of blobsOfEmails(client)) blobs.push(blob);
    return { migrations, blobs };
  });

/** Mail may arrive meanwhile: a blob is durable before its row is, so the store has all that the snapshot names. */
export async function createBackup(root: string) {
  await checkInstallation();
  makeEmptyFolder(root);
  const backup = backupFolder(root);
  const takenAt = new Date().toISOString();
  const { migrations, blobs } = await dumpDatabase(backup);
  // COPY gives the columns that a table has now, and the manifest would promise those of the snapshot.
  if ((await inLongTransaction('READ ONLY', appliedMigrations)).length !== migrations.length)
    throw new Error('The database was migrated during the backup, which is not finished: take a new one.');
  const { copied, missing } = await copyBlobs(blobs, store(), backup.store);

  const hasSecret = generatedSecretFile() !== undefined;
  if (hasSecret) createOnce(backup.secretFile, `${config().secret}\n`);
  const { secretCheck } = await db().installation.findFirstOrThrow();
  const manifest: Manifest = {
    format: 1,
    id: newId(),
    takenAt,
    migrations,
    secretCheck,
    ...(await sortMissing(missing)),
  };
  createOnce(backup.manifestFile, `${JSON.stringify(manifest, null, 2)}\n`);
  return { copied, hasSecret, lost: manifest.lost };
}
