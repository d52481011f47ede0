// Writes the types of `mailslot/webhook` beside its bundle.
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { inRoot } from './paths.js';

const { config } = ts.readConfigFile(inRoot('tsconfig.json'), ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, inRoot());
const emitting = { noEmit: false, incremental: false, declaration: true, emitDeclarationOnly: true, types: [] };
const program = ts.createProgram([inRoot('lib/webhook/verify/index.ts')], { ...options, ...emitting });

const { emitSkipped } = program.emit(undefined, (file, text) => {
  // The files go into one folder, and name each other as Node would: a receiver's compiler does not know "@/".
  const flat = text.replace(/from '(?:.*\/)([\w-]+)';/g, "from './$1.js';");
  fs.writeFileSync(inRoot('dist/webhook', path.basename(file)), flat);
});
if (emitSkipped) throw new Error('TypeScript wrote no declarations.');
