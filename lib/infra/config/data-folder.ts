import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import envPaths from 'env-paths';

/** A Unix socket's path may have 103 bytes on macOS and 107 on Linux; the socket's own name takes up to 16. */
const MAX_SOCKET_FOLDER_BYTES = 86;

function blamingTheSetting<T>(folder: string, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    throw new Error(`MAILSLOT_DATA_DIR: cannot use ${folder} (${(cause as Error).message}).`, { cause });
  }
}

/** Creates the data folder if need be, and gives its real path, so that every spelling leads to one database. */
export function openDataFolder(folder = envPaths('mailslot', { suffix: '' }).data): string {
  return blamingTheSetting(folder, () => {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    return fs.realpathSync(folder);
  });
}

/** The secret kept in the data folder. Processes that start together all get the same one. */
export function generatedSecret(dataDir: string): string {
  return blamingTheSetting(dataDir, () => {
    const file = path.join(dataDir, 'secret');
    if (!fs.existsSync(file)) createOnce(file, `${randomBytes(32).toString('hex')}\n`);
    const secret = fs.readFileSync(file, 'utf8').trim();
    if (secret.length < 32) throw new Error(`${file} is damaged: restore it from a backup`);
    return secret;
  });
}

/** A hard link appears whole or not at all, and never replaces the file of a process that came first. */
export function createOnce(file: string, content: string): void {
  const draft = `${file}.${randomBytes(6).toString('hex')}`;
  fs.writeFileSync(draft, content, { mode: 0o600, flush: true });
  try {
    fs.linkSync(draft, file);
  } catch (error) {
    if (!fs.existsSync(file)) throw error;
  } finally {
    fs.rmSync(draft);
  }
  syncFolder(path.dirname(file));
}

/** Makes the names in a folder survive a power cut. */
export function syncFolder(folder: string): void {
  const descriptor = fs.openSync(folder, 'r');
  fs.fsyncSync(descriptor);
  fs.closeSync(descriptor);
}

export type PrivateDatabase = ReturnType<typeof privateDatabase>;

/** Where the private PostgreSQL of a data folder lives. It follows from the folder alone, so any command finds it. */
export function privateDatabase(dataDir: string) {
  const name = `mailslot-${createHash('sha256').update(dataDir).digest('hex').slice(0, 16)}`;
  const home = path.join(dataDir, 'postgres');
  // Not os.tmpdir(), which differs between shells.
  const socketFolder = Buffer.byteLength(home) <= MAX_SOCKET_FOLDER_BYTES ? home : path.join('/tmp', name);
  const [user, port] = ['mailslot', 5432];
  const url = `postgresql://${user}@localhost:${port}/postgres?host=${encodeURIComponent(socketFolder)}&sslmode=disable`;
  return { name, home, socketFolder, user, port, url };
}
