import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { tryLock } from '@/cli/setup/lock.js';
import { getPostgres } from '@/cli/setup/postgres-programs.js';
import { waitFor } from '@/cli/setup/run.js';
import { privateDatabase, type PrivateDatabase } from '@/lib/infra/config/data-folder';
import { chooseAccount, type Account } from './account';

/** A private PostgreSQL that this process alone may run. */
export interface Cluster extends PrivateDatabase {
  dataFolder: string;
  binFolder: string;
  account?: Account;
}

/** Takes charge of a data folder's PostgreSQL until this process ends, and finds the programs that can run it. */
export async function claimCluster(dataDir: string): Promise<Cluster> {
  const location = privateDatabase(dataDir);
  const { home, socketFolder } = location;
  const dataFolder = path.join(home, 'data');
  const account = chooseAccount([home, dataDir]);
  for (const folder of new Set([home, socketFolder])) makePrivateFolder(folder, account);

  const release = await tryLock(path.join(socketFolder, 'start.lock'));
  if (!release)
    throw new Error(`Mailslot is already running on ${dataDir}: stop it, or set another MAILSLOT_DATA_DIR.`);
  process.once('exit', () => {
    release();
    if (socketFolder !== home) fs.rmSync(socketFolder, { recursive: true, force: true });
  });

  let major: number | undefined;
  if (fs.existsSync(dataFolder)) {
    major = parseInt(fs.readFileSync(path.join(dataFolder, 'PG_VERSION'), 'utf8'));
    // A copy from a backup often has the wrong owner and mode, and PostgreSQL refuses either.
    if (account && fs.statSync(dataFolder).uid !== account.uid) {
      execFileSync('chown', ['-hR', `${account.uid}:${account.gid}`, dataFolder]);
    }
    fs.chmodSync(dataFolder, 0o700);
  }
  return { ...location, dataFolder, account, binFolder: await getPostgres({ major, account }) };
}

/** The socket takes no password, so its folder's mode is the guard. In /tmp, a stranger may have made the folder. */
function makePrivateFolder(folder: string, account?: Account): void {
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const stats = fs.lstatSync(folder);
    const trusted = stats.uid === process.getuid?.() || (stats.uid === account?.uid && stats.isDirectory());
    if (!trusted) throw new Error('another user owns it');
    if (account) fs.chownSync(folder, account.uid, account.gid);
    fs.chmodSync(folder, 0o700);
  } catch (cause) {
    throw new Error(`MAILSLOT_DATA_DIR: cannot use ${folder} (${(cause as Error).message}).`, { cause });
  }
}

/**
 * A path as PostgreSQL's programs must spell it. Their account may not be able to walk down to the cluster's folder,
 * as under /root, so they inherit it open. That way no folder above it needs a looser mode.
 */
export function asSeenByPostgres({ home, account }: Cluster, file: string): string {
  const inherited = account && process.platform === 'linux' && file.startsWith(home);
  return inherited ? path.join('/proc/self/fd/3', path.relative(home, file)) : file;
}

const ENVIRONMENT: Partial<NodeJS.ProcessEnv> = {
  PATH: '/usr/bin:/bin',
  LC_ALL: 'C',
  TZ: 'UTC',
  // glibc would hand a batch's memory back to the system after each statement, and fault it in again for the next.
  MALLOC_TRIM_THRESHOLD_: String(32 * 2 ** 20),
  MALLOC_MMAP_THRESHOLD_: String(16 * 2 ** 20),
};

/** Starts one of PostgreSQL's programs, with its stderr piped. It gets none of our settings or secrets. */
export function spawnProgram(cluster: Cluster, program: string, args: string[]): ChildProcess {
  const home = fs.openSync(cluster.home, 'r');
  try {
    return spawn(path.join(cluster.binFolder, program), args, {
      ...cluster.account,
      cwd: '/',
      env: ENVIRONMENT as NodeJS.ProcessEnv,
      // Out of the terminal's reach: Ctrl-C must not stop the database before the roles.
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe', home],
    });
  } finally {
    fs.closeSync(home);
  }
}

/** Runs one of PostgreSQL's programs to its end. Resolves to its complaint, or to undefined if it succeeded. */
export async function runProgram(cluster: Cluster, program: string, args: string[]): Promise<string | undefined> {
  const child = spawnProgram(cluster, program, args);
  const [code, stderr] = await Promise.all([waitFor(child), child.stderr?.toArray()]);
  return code === 0 ? undefined : String(stderr?.join('')).trim().replaceAll('\n', ' ');
}
