import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { tryLock } from '@/cli/setup/lock.js';
import { inRoot } from '@/cli/setup/paths.js';
import { removeFolder, temporaryFolder } from '@/tests/support/processes';

let lock: string;
beforeEach(() => {
  const folder = temporaryFolder();
  lock = path.join(folder, 'start.lock');
  return () => removeFolder(folder);
});

const CONTENDER = `
  import net from 'node:net';
  import { tryLock } from ${JSON.stringify(pathToFileURL(inRoot('cli/setup/lock.js')))};
  process.on('message', async ({ lock, bareSocket }) => {
    if (bareSocket) net.createServer().listen(lock, () => process.send(true));
    else process.send(Boolean(await tryLock(lock)));
  });
  process.send('ready');`;

/** A process that takes the lock when asked, and never gives it back. */
async function startContender() {
  const child = spawn(process.execPath, ['--input-type=module', '--eval', CONTENDER], {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  onTestFinished(() => void child.kill());
  await once(child, 'message');
  return {
    async take({ bareSocket = false } = {}): Promise<boolean> {
      child.send({ lock, bareSocket });
      return (await once(child, 'message'))[0];
    },
    die: () => (child.kill('SIGKILL'), once(child, 'exit')),
  };
}

test('a lock has one holder until it is released, and leaves nothing behind', async () => {
  const release = await tryLock(lock);
  expect(await tryLock(lock)).toBeUndefined();
  release!();
  (await tryLock(lock))!();
  expect(fs.readdirSync(path.dirname(lock))).toEqual([]);
});

test.each([
  ['a holder', false],
  ['a holder of release 0.1.0', true],
])('%s is respected, and after its death one of many calls wins', async (_, bareSocket) => {
  const holder = await startContender();
  await holder.take({ bareSocket });
  expect(await tryLock(lock)).toBeUndefined();
  await holder.die();
  const winners = (await Promise.all(Array.from({ length: 20 }, () => tryLock(lock)))).filter(Boolean);
  expect(winners).toHaveLength(1);
  winners[0]!();
});

test('each time that the holder is killed, one of the processes that race for the lock gets it', async () => {
  const contenders = await Promise.all(Array.from({ length: 8 }, startContender));
  while (contenders.length > 1) {
    const won = await Promise.all(contenders.map((contender) => contender.take()));
    expect(won.filter(Boolean)).toHaveLength(1);
    await contenders.splice(won.indexOf(true), 1)[0]!.die();
  }
});

test('the lock fits in the longest folder that the private database keeps its socket in', async () => {
  const folder = `${path.dirname(lock)}/`.padEnd(86, 'x');
  fs.mkdirSync(folder);
  const release = await tryLock(path.join(folder, 'start.lock'));
  const [socket] = fs.globSync(`${folder}/start.lock/*`);
  expect(socket!.length).toBeLessThanOrEqual(103);
  expect(await tryLock(path.join(folder, 'start.lock'))).toBeUndefined();
  release!();
});
