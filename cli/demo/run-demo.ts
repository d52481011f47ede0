import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { buildWeb } from '@/cli/setup/build.js';
import { step } from '@/cli/setup/run.js';
import { smtpClient } from '@/cli/smtp-client';
import { runEverything } from '@/cli/supervisor/run-everything';
import { usualPorts } from '@/cli/usual-ports';
import { config } from '@/lib/infra/config';
import { exportToEnvironment } from '@/lib/infra/config/environment';
import { SETTING_NAMES } from '@/lib/infra/config/settings';
import { apiClient } from './api-client';
import { serveDns } from './dns-server';
import { fill, startTrickle } from './fill';
import { startReceivers } from './receivers';
import { cookieHeader, serveSignInLink, signIn } from './sign-in';
import { MX_HOST, SENDING_HOST, ZONE } from './zone';

const LOOPBACK = '127.0.0.1';

/** The wanted port if it is free, and else any that is. */
async function freePort(wanted: number): Promise<string> {
  const server = net.createServer();
  await once(server.listen(wanted, LOOPBACK), 'listening').catch(() => once(server.listen(0, LOOPBACK), 'listening'));
  const { port } = server.address() as net.AddressInfo;
  await once(server.close(), 'close');
  return String(port);
}

/** Of the user's settings only the ports count, since any other may name a real database, store or service. */
async function useThrowawaySettings(): Promise<void> {
  const wanted = usualPorts();
  const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), 'mailslot-demo-'));
  process.once('exit', () => fs.rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 }));
  exportToEnvironment({
    // Empty counts as unset, and keeps Next from filling it in from a `.env`.
    ...Object.fromEntries(SETTING_NAMES.map((name) => [name, ''])),
    PORT: await freePort(wanted.web),
    MAILSLOT_SMTP_PORT: await freePort(wanted.smtp),
    MAILSLOT_DATA_DIR: dataDir,
    MAILSLOT_DNS_SERVERS: (await serveDns((name) => ZONE.get(name))).address,
    MAILSLOT_HOSTNAME: MX_HOST,
    MAILSLOT_LOG_LEVEL: 'error',
  });
}

async function openShop(setupLink: string, trickle: boolean): Promise<void> {
  const { url, smtp, dataDir } = config();
  const admin = { email: 'demo@example.com', password: randomBytes(8).toString('hex') };
  const token = new URL(setupLink).searchParams.get('token') ?? '';
  await apiClient(url, {}).team.setup({ token, name: 'Demo Admin', ...admin });
  const api = apiClient(url, { cookie: cookieHeader(await signIn(url, admin)), 'x-mailslot-csrf': '1' });
  const { key } = await api.team.apiKeys.create({ name: 'Demo', role: 'admin' });

  const client = smtpClient(LOOPBACK, smtp.port, SENDING_HOST);
  await step('Sending made-up mail', async () => fill(api, client, await startReceivers()));
  if (trickle) startTrickle(client);

  console.log(`
The demo is ready. This link signs you in:
  ${await serveSignInLink(url, admin)}

  Dashboard  ${url}
  Email      ${admin.email}
  Password   ${admin.password}
  API key    ${key}
  SMTP       ${LOOPBACK}:${smtp.port} (try: mailslot send --port ${smtp.port})
  Data       ${dataDir}

Ctrl-C stops it and removes its data.`);
}

export async function runDemo({ trickle }: { trickle: boolean }): Promise<never> {
  // First, so that the ports are not chosen minutes before they are used.
  await buildWeb();
  await useThrowawaySettings();
  return runEverything({ dev: false, announce: (setupLink = '') => openShop(setupLink, trickle) });
}
