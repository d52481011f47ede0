import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { freePort, message, openSmtp, startReceiver, toData, until, type Smtp } from '@/tests/support';
import { launchMailslot } from '@/tests/support/command';
import { startInstallation, type Installation } from './support/installation';
import { mountSmallDisk, whyNoSmallDisk } from './support/small-disk';

const SENDER = 'sender@example.org';
const large = () => message({ attachments: [{ fileName: 'scan.pdf', content: Buffer.alloc(600_000) }] });

let installation: Installation;
beforeAll(async () => void (installation = await startInstallation({ workerCount: 1, redisAndS3: false })));
afterAll(() => installation.stop());

async function dialogue(port = installation.workers[0]!.port) {
  const smtp = await openSmtp(port);
  onTestFinished(smtp.close);
  return smtp;
}

test('a store that is away spends no attempt, however long the delivery has been due', async () => {
  const { database, settings, workers, connect } = installation;
  const receiver = await startReceiver();
  await connect('held@example.com', { url: receiver.url, includeBody: true, retrySchedule: [], paused: true });
  await (await dialogue()).send(SENDER, 'held@example.com', large());
  const age = `UPDATE delivery SET next_attempt_at = now() - interval '1 day' RETURNING id`;
  await until('its delivery', async () => (await database.sql(age)).length);

  fs.renameSync(settings.MAILSLOT_STORE, `${settings.MAILSLOT_STORE}.away`);
  await database.sql('UPDATE webhook SET paused = false');
  await until('the fault', () => workers[0]!.output().includes('The store did not give the message'));
  fs.renameSync(`${settings.MAILSLOT_STORE}.away`, settings.MAILSLOT_STORE);
  const [request] = await receiver.waitFor(1);
  expect(request!.headers['x-mlnd-attempt']).toBe('1');
});

test('a worker whose store and log are on a disk that fills up defers mail, and goes on afterwards', async ({
  skip,
}) => {
  const obstacle = whyNoSmallDisk();
  skip(Boolean(obstacle), obstacle);
  const { settings, workers, connect } = installation;
  await workers[0]!.stop();
  const disk = await mountSmallDisk();
  onTestFinished(disk.unmount);
  const [store, logFile] = [path.join(disk.folder, 'store'), path.join(disk.folder, 'log')];
  fs.cpSync(settings.MAILSLOT_STORE, store, { recursive: true });

  const smtpPort = await freePort();
  const changes = { MAILSLOT_STORE: store, MAILSLOT_SMTP_PORT: smtpPort, MAILSLOT_LOG_LEVEL: 'debug' };
  const log = fs.openSync(logFile, 'a');
  const worker = launchMailslot(['worker'], { ...settings, ...changes }, log);
  fs.closeSync(log);
  onTestFinished(async () => void (await worker.stop('SIGKILL')));
  await worker.printed(/Started worker/);
  const receiver = await startReceiver();
  await connect('full@example.com', { url: receiver.url });

  const begun = await Promise.all(Array.from({ length: 20 }, () => dialogue(smtpPort)));
  for (const smtp of begun) await smtp.begin(SENDER, 'full@example.com');
  await disk.fill();
  // Together they log more than the file's last block has room for.
  for (const smtp of begun) {
    smtp.write(toData(large()));
    expect((await smtp.read()).code).toBe(451);
  }
  const [smtp] = begun as [Smtp];
  await until('a 452', async () => (await smtp.send(SENDER, 'full@example.com', large())).code === 452);
  smtp.write(`MAIL FROM:<${SENDER}>\r\nRCPT TO:<full@example.com>\r\nDATA\r\n`);
  expect([await smtp.read(), await smtp.read(), await smtp.read()].map(({ code }) => code)).toEqual([452, 451, 451]);

  await disk.free();
  const id = await until(
    'a 250',
    async () => /Queued as (\w+)/.exec((await smtp.send(SENDER, 'full@example.com', large())).text)?.[1],
  );
  await receiver.first(id);
  expect(receiver.requests).toHaveLength(1);
  await until('the log to go on', () => fs.readFileSync(logFile, 'utf8').includes(id));
});
