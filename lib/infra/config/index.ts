import type { Config } from './config-type';
import { readEnvironment } from './environment';
import { loadConfig } from './load-config';

export type * from './config-type';

// On globalThis, because the web server and each of Next's bundles have their own copy of this module.
const shared = globalThis as { mailslotConfig?: Config };

/** The settings, read on first use. Throws an Error with one line for each bad setting. */
export function config(): Config {
  return (shared.mailslotConfig ??= loadConfig(readEnvironment()));
}
