import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

/** The package's root. This file and its bundle in dist/cli are both two folders below it. */
export const root = path.resolve(fileURLToPath(import.meta.url), '../../..');

/** @param {string[]} parts */
export const inRoot = (...parts) => path.join(root, ...parts);

/** A checkout has the sources and builds them; an installed package comes built. */
export const isCheckout = fs.existsSync(inRoot('tsconfig.json'));

/** @returns {{ description: string, version: string, dependencies: Record<string, string> }} */
export const readManifest = () => JSON.parse(fs.readFileSync(inRoot('package.json'), 'utf8'));

/** @param {string} file A path below dist/. @returns {Promise<unknown>} */
export const importBuilt = (file) => import(pathToFileURL(inRoot('dist', file)).href);

/** The full paths of a folder's entries; none if it cannot be read. @param {string} folder */
export function entriesOf(folder) {
  try {
    return fs.readdirSync(folder).map((name) => path.join(folder, name));
  } catch {
    return [];
  }
}

export const migrationsFolder = inRoot('prisma/migrations');
export const readerProgram = inRoot('dist/reader/main.js');
