import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { isRoot } from '@/cli/setup/environment.js';
import { launch, removeFolder, temporaryFolder } from '@/tests/support/processes';

const MB = 1024 * 1024;
/** A tmpfs takes memory only for what is written to it. */
const ROOMY_BYTES = 8192 * MB;
const UNSHARE = ['--mount', ...(isRoot ? [] : ['--map-root-user'])];

/** Holds the mount for as long as its input is open, and gives it each size that it reads. */
const HOLDER = `set -e; mount -t tmpfs -o size=${ROOMY_BYTES},mode=755 tmpfs "$0"; echo mounted
  while read -r size turn; do mount -o "remount,size=$size" tmpfs "$0" || true; echo "resized $turn."; done`;

/** Why this machine lets the tests have no file system of their own, if so. */
export function whyNoSmallDisk(): string | undefined {
  const folder = temporaryFolder();
  const { status, stderr, error } = spawnSync('unshare', [...UNSHARE, 'mount', '-t', 'tmpfs', 'tmpfs', folder]);
  removeFolder(folder);
  return status === 0 ? undefined : `no tmpfs can be mounted here (${error?.message ?? String(stderr).trim()})`;
}

/** A tmpfs in a mount namespace of its own, which goes with the test process however that ends. */
export async function mountSmallDisk() {
  const mountPoint = temporaryFolder();
  const holder = launch('unshare', [...UNSHARE, 'sh', '-c', HOLDER, mountPoint], { stdio: 'pipe' });
  await holder.printed(/^mounted/m);
  const folder = `/proc/${holder.child.pid}/root${mountPoint}`;
  const filler = path.join(folder, 'filler');
  let turn = 0;

  async function resize(bytes: number) {
    holder.child.stdin!.write(`${bytes} ${++turn}\n`);
    await holder.printed(new RegExp(`resized ${turn}\\.`));
  }

  return {
    folder,
    /** Shrinks it to a little more than it holds, and writes until the kernel says that no space is left. */
    async fill() {
      const { blocks, bfree, bsize } = fs.statfsSync(folder);
      await resize((blocks - bfree) * bsize + 64 * MB);
      const { bavail } = fs.statfsSync(folder);
      if (bavail * bsize > 1024 * MB) throw new Error(`${folder} did not shrink: ${holder.output()}`);
      try {
        fs.writeFileSync(filler, Buffer.alloc(bavail * bsize + 64 * MB));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'ENOSPC') return;
        throw error;
      }
      throw new Error(`${folder} did not fill up.`);
    },
    async free() {
      fs.rmSync(filler);
      await resize(ROOMY_BYTES);
    },
    async unmount() {
      await holder.stop();
      removeFolder(mountPoint);
    },
  };
}
