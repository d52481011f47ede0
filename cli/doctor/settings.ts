import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import envPaths from 'env-paths';
import { config } from '@/lib/infra/config';
import { exportToEnvironment, readEnvironment } from '@/lib/infra/config/environment';
import { parseSettings } from '@/lib/infra/config/settings';
import { ok, problem, warning, type Finding } from './finding';
import { folderTrouble } from './folder';

/**
 * Loading the settings would create the data folder and its secret. Where those are missing, stand-ins take their
 * place. Gives the real folder's path.
 */
export function loadSettingsReadOnly(): string {
  const settings = parseSettings(readEnvironment());
  const dataDir = settings.MAILSLOT_DATA_DIR ?? envPaths('mailslot', { suffix: '' }).data;
  if (!fs.existsSync(dataDir)) {
    const standIn = fs.mkdtempSync(path.join(os.tmpdir(), 'mailslot-doctor-'));
    process.once('exit', () => fs.rmSync(standIn, { recursive: true, force: true }));
    exportToEnvironment({
      MAILSLOT_DATA_DIR: standIn,
      ...(!settings.MAILSLOT_STORE && { MAILSLOT_STORE: path.join(dataDir, 'store') }),
    });
  } else if (!settings.MAILSLOT_SECRET && !fs.existsSync(path.join(dataDir, 'secret'))) {
    exportToEnvironment({ MAILSLOT_SECRET: randomBytes(32).toString('hex') });
  }
  exportToEnvironment({ MAILSLOT_LOG_LEVEL: 'silent' });
  config();
  return dataDir;
}

export function checkSettings(dataDir: string): Finding[] {
  const { localMode, url } = config();
  const trouble = folderTrouble(dataDir);
  return [
    ok(localMode ? 'Local mode: only this machine can connect.' : `Public, at ${url}.`),
    trouble
      ? problem(`The data folder cannot be used: ${trouble}.`, "Run as Mailslot's user, or change MAILSLOT_DATA_DIR.")
      : ok(`The data folder ${fs.existsSync(dataDir) ? 'is' : 'will be'} ${dataDir}.`),
    ...(!localMode && url.startsWith('http:')
      ? [
          warning(
            'Passwords and mail travel to the dashboard unencrypted.',
            'Put an HTTPS proxy before it, and use https:// in MAILSLOT_URL.',
          ),
        ]
      : []),
  ];
}
