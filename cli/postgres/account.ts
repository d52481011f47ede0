import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { isRoot } from '@/cli/setup/environment.js';

export interface Account {
  uid: number;
  gid: number;
}

function accountNamed(name: string): Account | undefined {
  const id = (flag: string) => parseInt(String(spawnSync('id', [flag, name]).stdout));
  const uid = id('-u');
  return uid ? { uid, gid: id('-g') } : undefined;
}

function ownerOf(folder: string): Account | undefined {
  const stats = fs.statSync(folder, { throwIfNoEntry: false });
  return stats?.uid ? { uid: stats.uid, gid: stats.gid } : undefined;
}

/**
 * PostgreSQL refuses to run as root, so root runs it as the first other user that owns one of `folders`, or else as a
 * system account. Any other user runs it as themselves, and gets undefined.
 */
export function chooseAccount(folders: string[]): Account | undefined {
  if (!isRoot) return undefined;
  const account = folders.map(ownerOf).find(Boolean) ?? accountNamed('postgres') ?? accountNamed('nobody');
  if (!account) throw new Error('PostgreSQL cannot run as root, and there is no user "postgres" or "nobody": add one.');
  return account;
}
