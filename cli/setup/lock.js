import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { say } from './run.js';

/** @param {string} file @returns {Promise<net.Server | undefined>} */
async function listenOn(file) {
  const server = net.createServer((peer) => peer.destroy()).unref();
  try {
    await once(server.listen(file), 'listening');
    return server;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EADDRINUSE') throw error;
  }
}

/** @param {string} file */
function answers(file) {
  const socket = net.connect(file);
  return once(socket, 'connect')
    .then(() => true)
    .catch((error) => !['ECONNREFUSED', 'ENOENT'].includes(error.code))
    .finally(() => socket.destroy());
}

/**
 * Takes a lock by listening on a Unix socket: unlike a pid file, it stops answering the moment its holder dies.
 * @param {string} file
 * @returns {Promise<(() => void) | undefined>} What releases it, or undefined if another process holds it.
 */
export async function tryLock(file) {
  let server = await listenOn(file);
  if (!server && !(await answers(file))) {
    fs.rmSync(file, { force: true });
    server = await listenOn(file);
  }
  return server && (() => void server.close());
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
