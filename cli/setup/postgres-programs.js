import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline/promises';
import { hasApt, installWithApt } from './apt.js';
import { cachedBinFolders, fromCondaForge } from './conda.js';
import { findOnPath, pathFolders } from './environment.js';
import { entriesOf } from './paths.js';
import { run } from './run.js';

export const OLDEST_MAJOR = 15;

/**
 * @typedef {object} Wanted
 * @property {number} [major] The version of existing data, which no other version can open.
 * @property {{ uid: number, gid: number }} [account] Who must be able to run them, if not this user.
 */

/** Debian, Red Hat, Homebrew and Postgres.app all keep the server's programs off PATH. */
function candidateFolders() {
  const prefixes = [
    ...['/usr/lib/postgresql', '/Applications/Postgres.app/Contents/Versions'].flatMap(entriesOf),
    ...['/usr', '/opt/homebrew/opt', '/usr/local/opt'].flatMap(entriesOf).filter((p) => /pgsql|postgresql/.test(p)),
  ];
  const folders = [...pathFolders(), ...prefixes.map((prefix) => path.join(prefix, 'bin')), ...cachedBinFolders()];
  return folders.filter((folder) => ['postgres', 'initdb'].every((name) => fs.existsSync(path.join(folder, name))));
}

/** The folder with the newest PostgreSQL server programs that fit, if this machine has one. @param {Wanted} [wanted] */
export function findPostgres({ major, account } = {}) {
  const found = candidateFolders().map((folder) => {
    const { stdout } = spawnSync(path.join(folder, 'postgres'), ['--version'], { ...account, cwd: '/' });
    return { folder, major: Number(/\(PostgreSQL\) (\d+)/.exec(String(stdout))?.[1]) };
  });
  const fitting = found.filter((programs) => (major ? programs.major === major : programs.major >= OLDEST_MAJOR));
  return fitting.sort((a, b) => b.major - a.major)[0]?.folder;
}

/** @param {string} question */
async function agrees(question) {
  if (!process.stdin.isTTY) return false;
  const terminal = readline.createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [Y/n] `).finally(() => terminal.close());
  return /^(y(es)?)?$/i.test(answer.trim());
}

/** These change the system, so they need a person's consent. @param {number | undefined} major */
async function offerSystemPackage(major) {
  if (hasApt() && (await agrees('Mailslot needs PostgreSQL. Install it with apt?'))) {
    await installWithApt([major ? `postgresql-${major}` : 'postgresql']);
  } else if (findOnPath('brew') && (await agrees('Mailslot needs PostgreSQL. Install it with Homebrew?'))) {
    await run('brew', ['install', `postgresql@${major ?? 17}`]);
  }
}

/** Finds PostgreSQL's server programs, or else installs them, and gives their folder. @param {Wanted} [wanted] */
export async function getPostgres(wanted = {}) {
  const present = findPostgres(wanted);
  if (present) return present;

  const { major } = wanted;
  const advice = major
    ? `The data in MAILSLOT_DATA_DIR needs PostgreSQL ${major}: install that version's server programs.`
    : `Install PostgreSQL ${OLDEST_MAJOR} or later (apt install postgresql, or brew install postgresql@17), or set DATABASE_URL.`;
  const fetched = await fromCondaForge(major ? `postgresql=${major}` : `postgresql>=${OLDEST_MAJOR}`).catch((cause) => {
    throw new Error(`${cause.message}\n${advice}`, { cause });
  });
  if (!fetched) await offerSystemPackage(major);
  const installed = findPostgres(wanted);
  if (!installed) throw new Error(advice);
  return installed;
}
