import fs from 'node:fs';
import path from 'node:path';
import { startDns, type DnsRecords } from './dns';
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

/**
 * A copy of Debian's own configuration, plugins and all, with `local` as its local.d. What would reach out is cut: remote
 * maps become an empty file, the fuzzy servers and rule updates are off, and DNS goes to loopback.
 */
function stockConfiguration(folder: string, port: number, dnsAddress: string, local: Record<string, string>): string {
  fs.cpSync('/etc/rspamd', folder, { recursive: true, filter: (source) => !/(local|override)\.d\/./.test(source) });
  const [modules, empty] = [path.join(folder, 'modules.d'), path.join(folder, 'empty.map')];
  fs.writeFileSync(empty, '\n');
  for (const name of fs.readdirSync(modules)) {
    const text = fs.readFileSync(path.join(modules, name), 'utf8');
    fs.writeFileSync(path.join(modules, name), text.replace(/(sign\+)?https?:\/\/[^\s"']+/g, `file://${empty}`));
  }
  for (const name of ['fuzzy_check', 'rspamd_update'])
    fs.writeFileSync(path.join(modules, `${name}.conf`), `${name} { enabled = false; }`);
  fs.writeFileSync(
    path.join(folder, 'offline.inc'),
    `tempdir = "${folder}"; disable_hyperscan = true; disable_monitoring = true; dns { nameserver = ["${dnsAddress}"]; }`,
  );
  for (const [name, text] of Object.entries(local)) fs.writeFileSync(path.join(folder, 'local.d', name), text);
  return `
    .include "$CONFDIR/common.conf"
    options {
      .include "$CONFDIR/options.inc"
      .include(priority=10) "$CONFDIR/offline.inc"
    }
    logging { type = "console"; level = "info"; }
    worker "normal" { bind_socket = "127.0.0.1:${port}"; count = 1; }
  `;
}

/** Debian's rspamd on loopback. After `stop()`, `start()` brings it back on the same port. */
export async function startRspamd({
  stockWith,
  records,
}: { stockWith?: Record<string, string>; records?: DnsRecords } = {}) {
  const port = await freePort();
  const dns = await startDns(records);
  let server: Launched;
  const rspamd = {
    url: `http://127.0.0.1:${port}`,
    async start() {
      const folder = temporaryFolder();
      const file = path.join(folder, 'rspamd.conf');
      fs.writeFileSync(
        file,
        stockWith ? stockConfiguration(folder, port, dns.address, stockWith) : configuration(folder, port, dns.address),
      );
      const folders = ['DBDIR', 'RUNDIR', 'LOGDIR', 'LOCAL_CONFDIR', ...(stockWith ? ['CONFDIR'] : [])].map(
        (name) => `--var=${name}=${folder}`,
      );
      const asRoot = process.getuid?.() === 0;
      if (asRoot) fs.chmodSync(folder, 0o777);
      const user = asRoot ? ['--user=nobody', '--group=nogroup'] : [];
      server = launch('rspamd', ['--no-fork', `--config=${file}`, ...folders, ...user]);
      void server.ended.then(() => removeFolder(folder));
      await server.printed(/starting normal process/);
    },
    output: () => server.output(),
    stop: async () => void (await server.stop()),
  };
  await rspamd.start();
  return rspamd;
}
