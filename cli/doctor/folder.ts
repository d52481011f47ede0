import fs from 'node:fs';
import path from 'node:path';
import { causeOf } from './finding';

/** Why this user could not write in a folder, or create it, if there is a reason. */
export function folderTrouble(folder: string): string | undefined {
  if (!fs.existsSync(folder)) return folderTrouble(path.dirname(folder));
  if (!fs.statSync(folder).isDirectory()) return `${folder} is not a folder`;
  try {
    fs.accessSync(folder, fs.constants.R_OK | fs.constants.W_OK | fs.constants.X_OK);
    return undefined;
  } catch (error) {
    return causeOf(error);
  }
}
