import fs from 'node:fs';
import path from 'node:path';
import { startDns } from './dns';
import { freePort } from './free-port';
import { launch, removeFolder, temporaryFolder, type Launched } from './processes';

export type Rspamd = Awaited<ReturnType<typeof startRspamd>>;

/**
 * rspamd's own rules and thresholds, with none of its plugins, so no blocklist, fuzzy server or remote map is loaded.
 * Whatever it still asks of DNS goes to a server on loopback.
 */
function configuration(folder: string, port: number, dnsAddress: string): string {
  return `
    lua = "$RULESDIR/rspamd.lua";
    .include "$CONFDIR/actions.conf"
    options {
      filters = "regexp";
      url_tld = "$SHAREDIR/effective_tld_names.dat";
      tempdir = "${folder}";
      disable_hyperscan = true;
      disable_monitoring = true;
      dns { nameserver = ["${dnsAddress}"]; }
    }
    logging { type = "console"; level = "info"; }
    worker "normal" { bind_socket = "127.0.0.1:${port}"; count = 1; }
  `;
}

/** Debian's rspamd on loopback. After `stop()`, `start()` brings it back on the same port. */
export async function startRspamd() {
  const port = await freePort();
  const dns = await startDns();
  let server: Launched;
  const rspamd = {
    url: `http://127.0.0.1:${port}`,
    async start() {
      const folder = temporaryFolder();
      const file = path.join(folder, 'rspamd.conf');
      fs.writeFileSync(file, configuration(folder, port, dns.address));
      const folders = ['DBDIR', 'RUNDIR', 'LOGDIR', 'LOCAL_CONFDIR'].map((name) => `--var=${name}=${folder}`);
      const asRoot = process.getuid?.() === 0;
      if (asRoot) fs.chmodSync(folder, 0o777);
      const user = asRoot ? ['--user=nobody', '--group=nogroup'] : [];
      server = launch('rspamd', ['--no-fork', `--config=${file}`, ...folders, ...user]);
      void server.ended.then(() => removeFolder(folder));
      await server.printed(/starting normal process/);
    },
    stop: async () => void (await server.stop()),
  };
  await rspamd.start();
  return rspamd;
}
