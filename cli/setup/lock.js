import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { say } from './run.js';

const IS_A_FOLDER = process.platform === 'linux' ? 'EISDIR' : 'EPERM';

/** @param {unknown} error */
const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code ?? '';

/**
 * Runs an action whose failure with one of these codes means that another process came first.
 * @param {string[]} codes @param {() => void} action
 */
function unlessOvertaken(codes, action) {
  try {
    action();
  } catch (error) {
    if (!codes.includes(codeOf(error))) throw error;
  }
}

/** @param {string} file */
function answers(file) {
  const socket = net.connect(file);
  return once(socket, 'connect')
    .then(() => true)
    .catch((error) => !['ECONNREFUSED', 'ENOENT', 'ENOTSOCK'].includes(error.code))
    .finally(() => socket.destroy());
}

/** @param {string} lock */
function socketsIn(lock) {
  /** @type {string[]} */
  let names = [];
  unlessOvertaken(['ENOENT'], () => (names = fs.readdirSync(lock)));
  return names.map((name) => path.join(lock, name));
}

/**
 * Renames `draft` to `lock`, clearing away what dead holders left. Resolves to false if a living one is there.
 * @param {string} draft
 * @param {string} lock
 */
async function moveIn(draft, lock) {
  for (;;) {
    let sockets;
    try {
      fs.renameSync(draft, lock);
      return true;
    } catch (error) {
      // Release 0.1.0 put its socket where the folder now is.
      if (codeOf(error) === 'ENOTDIR') sockets = [lock];
      else if (['ENOTEMPTY', 'EEXIST'].includes(codeOf(error))) sockets = socketsIn(lock);
      else throw error;
    }
    for (const socket of sockets) {
      if (await answers(socket)) return false;
      // A socket of release 0.1.0 may have given way to a new holder's folder by now, which `unlink` refuses.
      unlessOvertaken(['ENOENT', IS_A_FOLDER], () => fs.unlinkSync(socket));
    }
  }
}

/**
 * Takes a lock, which is a folder with its holder's Unix socket in it. Unlike a pid file, a socket stops answering the
 * moment its holder dies.
 *
 * Two things keep processes that find a dead holder at the same time from both winning. The folder is put in place by
 * a rename, with the socket already listening, and a rename replaces no folder but an empty one. And each socket has
 * a name of its own, so a process that is late in removing the dead one cannot remove its successor.
 *
 * @param {string} lock A path with room for 6 more bytes in a socket's address.
 * @returns {Promise<(() => void) | undefined>} What releases it, or undefined if another process holds it.
 */
export async function tryLock(lock) {
  const name = randomBytes(4).toString('base64url').slice(0, 5);
  const draft = fs.mkdtempSync(path.join(path.dirname(lock), '.ms'));
  const server = net.createServer((peer) => peer.destroy()).unref();
  let isOurs = false;
  try {
    await once(server.listen(path.join(draft, name)), 'listening');
    isOurs = await moveIn(draft, lock);
  } finally {
    if (!isOurs) {
      server.close();
      fs.rmSync(draft, { recursive: true, force: true });
    }
  }
  if (!isOurs) return undefined;
  return () => {
    fs.rmSync(path.join(lock, name), { force: true });
    server.close();
    unlessOvertaken(['ENOENT', 'ENOTEMPTY', 'EEXIST'], () => fs.rmdirSync(lock));
  };
}

/**
 * Does work on a folder, after any other process of this user that is doing the same.
 * @param {string} folder
 * @param {() => Promise<void>} work
 */
export async function exclusively(folder, work) {
  const name = createHash('sha256').update(`${process.getuid?.()} ${folder}`).digest('hex').slice(0, 16);
  const file = `/tmp/mailslot-${name}.lock`;
  let release = await tryLock(file);
  if (!release) say(`Waiting for another process that is setting up ${folder}...`);
  for (; !release; release = await tryLock(file)) await sleep(200);
  await work().finally(release);
}
