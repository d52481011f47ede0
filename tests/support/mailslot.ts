import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { signal } from '@/cli/postgres/leftovers';
import { privateDatabase } from '@/lib/infra/config/data-folder';
import { launchMailslot, type Settings } from './command';
import { runSql } from './database';
import { startDns, type DnsRecords } from './dns';
import { freePort } from './free-port';
import { message as buildMessage } from './message';
import { removeFolder, temporaryFolder, type Launched } from './processes';
import { openSmtp } from './smtp';

export type Mailslot = Awaited<ReturnType<typeof startMailslot>>;

/** Mail from example.org passes SPF and DMARC, and mail from example.net fails them. */
const DNS_RECORDS: DnsRecords = {
  'example.org': { TXT: 'v=spf1 ip4:127.0.0.0/8 -all' },
  '_dmarc.example.org': { TXT: 'v=DMARC1; p=none' },
  'example.net': { TXT: 'v=spf1 -all' },
  '_dmarc.example.net': { TXT: 'v=DMARC1; p=reject' },
};

/** Long enough for a build, should the sources have changed since the last one. */
const START_SECONDS = 600;

interface Options {
  env?: Settings;
  records?: DnsRecords;
  /** The checkout of an earlier release, for the first start. A restart runs today's code. */
  checkout?: string;
}

/** Runs the built product on free ports, with a throwaway data folder, an admin key and a DNS server of its own. */
export async function startMailslot({ env = {}, records, checkout }: Options = {}) {
  const scratch = temporaryFolder();
  const dns = await startDns({ ...DNS_RECORDS, ...records });
  const settings: Settings = {
    PORT: await freePort(),
    MAILSLOT_SMTP_PORT: await freePort(),
    MAILSLOT_SMTP_BIND: '127.0.0.1',
    MAILSLOT_DATA_DIR: scratch,
    MAILSLOT_ADMIN_KEY: randomBytes(24).toString('hex'),
    MAILSLOT_DNS_SERVERS: dns.address,
    ...env,
  };
  const url = `http://127.0.0.1:${settings.PORT}`;
  const smtpPort = Number(settings.MAILSLOT_SMTP_PORT);
  const key = String(settings.MAILSLOT_ADMIN_KEY);
  const dataDir = String(settings.MAILSLOT_DATA_DIR);
  const databaseUrl = () => String(settings.DATABASE_URL ?? privateDatabase(fs.realpathSync(dataDir)).url);
  const runs: Launched[] = [];
  const current = () => runs.at(-1)!;
  const output = () => runs.map((run) => run.output()).join('');
  const lastPrinted = (pattern: RegExp) => [...output().matchAll(pattern)].at(-1)?.[1];
  const pidOf = (part: string) => Number(lastPrinted(new RegExp(`Started ${part} \\(pid (\\d+)\\)`, 'g')));

  /** Calls the API with the admin key. A string or Buffer is sent as an email, and any other body as JSON. */
  function request(method: string, path: string, body?: unknown, headers?: Record<string, string>) {
    const isEmail = typeof body === 'string' || Buffer.isBuffer(body);
    return fetch(url + path, {
      method,
      redirect: 'manual',
      body: isEmail ? (body as BodyInit) : JSON.stringify(body),
      headers: {
        authorization: `Bearer ${key}`,
        ...(body !== undefined && { 'content-type': isEmail ? 'message/rfc822' : 'application/json' }),
        ...headers,
      },
    });
  }

  /** As `request`, but gives the JSON of the answer, and throws unless that is a 2xx. */
  async function api<T = any>(method: string, path: string, body?: unknown): Promise<T> {
    const response = await request(method, path, body);
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text.slice(0, 500)}`);
    return text ? JSON.parse(text) : (undefined as T);
  }

  const mailslot = {
    url,
    smtpPort,
    key,
    dataDir,
    dns,
    settings,
    databaseUrl,
    request,
    api,
    /** All that it has printed, across restarts. */
    output,
    setupLink: () => lastPrinted(/one-time link:\s+(\S+)/g),
    /** The process of `mailslot start`. */
    supervisor: current,
    /** The latest process of each part. */
    pids: () => ({
      supervisor: current().child.pid!,
      worker: pidOf('worker'),
      web: pidOf('web'),
      postgres: pidOf('postgres'),
    }),
    sql: <Row = any>(text: string, params?: unknown[]) => runSql<Row>(databaseUrl(), text, params),
    /** Starts another `mailslot` command on this installation. */
    command: (args: string[], changes?: Settings) => launchMailslot(args, { ...settings, ...changes }),

    /** Creates a webhook, and a route that leads to it. */
    async connect(recipient: string, webhookSettings: object, routeSettings: object = {}) {
      const webhook = await api('POST', '/v1/webhooks', webhookSettings);
      const actions = [{ type: 'webhook', webhookId: webhook.id }];
      const route = await api('POST', '/v1/routes', { name: recipient, recipient, actions, ...routeSettings });
      return { webhook, route };
    },

    /** Sends one message by SMTP, and resolves to its email id. */
    async send(to: string | string[], message?: string | Buffer, { from = 'sender@example.org' } = {}) {
      const smtp = await openSmtp(smtpPort);
      const reply = await smtp.send(from, to, message ?? buildMessage()).finally(smtp.close);
      const id = /^250 .*Queued as (\w+)/.exec(reply.text)?.[1];
      if (!id) throw new Error(`The message was refused: ${reply.text}`);
      return id;
    },

    /** Stops it gracefully if it still runs, and starts it on the same data and ports, with any changed settings. */
    async restart(changes?: Settings, checkout?: string) {
      await runs.at(-1)?.stop();
      runs.push(launchMailslot(['start'], Object.assign(settings, changes), 'pipe', checkout));
      await current().printed(/Mailslot is ready/, START_SECONDS);
    },

    /** Stops it and removes its data. The worker is not waited for, as a hanging receiver would hold it up. */
    async stop() {
      const stopped = current().stop();
      const impatience = setTimeout(() => signal(pidOf('worker'), 'SIGKILL'), 1000);
      await stopped;
      clearTimeout(impatience);
      await dns.stop();
      removeFolder(scratch);
    },
  };

  await mailslot.restart({}, checkout).catch(async (error) => {
    await mailslot.stop();
    throw error;
  });
  return mailslot;
}
