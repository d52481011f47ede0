import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findOnPath } from '@/cli/setup/environment.js';
import { freePort, startDns, startReceiver } from '@/tests/support';
import { launchMailslot, type Settings } from '@/tests/support/command';
import { removeFolder, temporaryFolder } from '@/tests/support/processes';

/** Runs a command that must fail, and gives its last line. */
async function refusal(command: string, settings: Settings): Promise<string | undefined> {
  const [dataDir, dns] = [temporaryFolder(), await startDns()];
  const run = launchMailslot([command], {
    PORT: await freePort(),
    MAILSLOT_SMTP_PORT: await freePort(),
    MAILSLOT_DATA_DIR: dataDir,
    MAILSLOT_DNS_SERVERS: dns.address,
    ...settings,
  });
  onTestFinished(async () => {
    await Promise.all([run.stop(), dns.stop()]);
    removeFolder(dataDir);
  });
  expect(await run.ended).toBe(1);
  expect(run.output()).not.toMatch(/^\s+at /m);
  return run.output().trim().split('\n').at(-1);
}

test('a bad setting stops the start', async () => {
  expect(await refusal('start', { PORT: 'eighty' })).toBe('PORT must be a whole number from 1 to 65535, not "eighty".');
});

test.each(['PORT', 'MAILSLOT_SMTP_PORT'])('a taken %s stops the start', async (name) => {
  const squatter = await startReceiver();
  onTestFinished(squatter.stop);
  expect(await refusal('start', { [name]: squatter.port })).toMatch(new RegExp(`^${name} ${squatter.port} is taken`));
});

test('a database that does not answer stops the start', async () => {
  const DATABASE_URL = `postgresql://127.0.0.1:${await freePort()}/mail`;
  const line = await refusal('start', { DATABASE_URL, MAILSLOT_STORE: '/nowhere', MAILSLOT_SECRET: 's'.repeat(32) });
  expect(line).toMatch(/^Cannot connect to the database of DATABASE_URL/);
});

test('a single role says that it needs a running database', async () => {
  expect(await refusal('worker', {})).toMatch(/set DATABASE_URL, or run "mailslot start" first/);
});

test('data of a PostgreSQL version that this machine lacks is left alone, and the version named', async () => {
  const dataDir = temporaryFolder();
  onTestFinished(() => removeFolder(dataDir));
  fs.mkdirSync(path.join(dataDir, 'postgres/data'), { recursive: true });
  fs.writeFileSync(path.join(dataDir, 'postgres/data/PG_VERSION'), '99\n');
  // A PATH with `id` and `chown` alone, so that there is no micromamba to fetch it.
  for (const name of ['id', 'chown']) fs.symlinkSync(findOnPath(name)!, path.join(dataDir, name));
  const line = await refusal('start', { MAILSLOT_DATA_DIR: dataDir, PATH: dataDir, MAMBA_EXE: '' });
  expect(line).toMatch(/MAILSLOT_DATA_DIR needs PostgreSQL 99/);
  expect(fs.readdirSync(path.join(dataDir, 'postgres/data'))).toEqual(['PG_VERSION']);
});
