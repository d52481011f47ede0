// What set-up needs of the environment. The settings are read by lib/infra/config, which may not be built yet.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { inRoot, isCheckout, root } from './paths.js';

export const isRoot = process.getuid?.() === 0;

/** Where fetched programs are kept. Root's are outside its home, since PostgreSQL runs as another user. */
export function cacheFolder() {
  if (isRoot) return '/var/cache/mailslot';
  return path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'mailslot');
}

export const pathFolders = () => (process.env.PATH ?? '').split(path.delimiter).filter(path.isAbsolute);

/** Lets this process's children find the programs in a folder. @param {string} folder @param {'first' | 'last'} place */
export function addToPath(folder, place) {
  process.env.PATH = (place === 'first' ? [folder, process.env.PATH] : [process.env.PATH, folder]).join(path.delimiter);
}

/** @param {string} program */
export const findOnPath = (program) =>
  pathFolders()
    .map((folder) => path.join(folder, program))
    .find(fs.existsSync);

/** The installer of micromamba leaves a shell function and this variable, and may leave nothing on PATH. */
export const findMicromamba = () => findOnPath('micromamba') ?? process.env.MAMBA_EXE;

/** This process's environment, with the tools' telemetry off. @param {Record<string, string>} [extra] */
export function toolEnvironment(extra) {
  return { ...process.env, NEXT_TELEMETRY_DISABLED: '1', CHECKPOINT_DISABLE: '1', ...extra };
}

/** Whether npm is at work in this checkout (`npm ci`, `npx mailslot`), and not making a package of it. */
export function isWorkInCheckout() {
  const { npm_command: command = '', npm_config_local_prefix: project } = process.env;
  return project === root && !['pack', 'publish', 'run', 'run-script'].includes(command);
}

/** A checkout's `.env` fills in what the environment lacks. Next would otherwise apply it to the web role alone. */
export function loadDotEnv() {
  if (isCheckout && fs.existsSync(inRoot('.env'))) process.loadEnvFile(inRoot('.env'));
}
