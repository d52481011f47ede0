import path from 'node:path';
import { root } from '@/cli/setup/paths.js';
import { SETTING_NAMES } from '@/lib/infra/config/settings';
import { launch } from './processes';

export type Settings = Record<string, string | number | undefined>;

/** Empty counts as unset, and shuts out a developer's own environment and `.env`, which may name a real database. */
const NO_SETTINGS = Object.fromEntries(SETTING_NAMES.map((name) => [name, '']));

/** Starts the `mailslot` command with these settings and no others. `checkout` may be that of an earlier release. */
export function launchMailslot(args: string[], settings: Settings, stdout: 'pipe' | number = 'pipe', checkout = root) {
  const given = Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, String(value ?? '')]));
  return launch(process.execPath, [path.join(checkout, 'cli/mailslot.js'), ...args], {
    env: { ...process.env, ...NO_SETTINGS, ...given },
    // The channel closes if the test process dies, which stops the instance.
    stdio: ['ignore', stdout, 'pipe', 'ipc'],
  });
}
