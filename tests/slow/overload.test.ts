import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startInstallation, type Installation } from '@/tests/faults/support/installation';
import { hang, message, openSmtp, startReceiver, toData, until, type Receiver, type Smtp } from '@/tests/support';
import { sendMany } from '@/tests/support/send-many';
import { openTransaction } from '@/tests/support/transaction';

const MAX_CONNECTIONS = 1000;
const MAX_UNPROCESSED = 2000;
const SENDER = 'sender@example.org';
const INBOX = 'support@example.com';

let installation: Installation;
let receiver: Receiver;
let smtpPort: number;

beforeAll(async () => {
  installation = await startInstallation({ workerCount: 1, redisAndS3: false });
  smtpPort = installation.workers[0]!.port;
  receiver = await startReceiver();
  await installation.connect(INBOX, { url: receiver.url });
});
afterAll(() => installation.stop());

const count = async (rows: string) => (await installation.database.sql(`SELECT count(*)::int FROM ${rows}`))[0].count;
const idIn = ({ text }: { text: string }) => /Queued as (\w+)/.exec(text)?.[1] ?? text;

/** Takes every place that the server has, and does `occupy` on each. */
async function crowd(occupy: (smtp: Smtp) => unknown = () => {}): Promise<Smtp[]> {
  const admitted: Smtp[] = [];
  onTestFinished(() => admitted.forEach((smtp) => smtp.close()));
  // The connections of the test before may still be closing.
  await until('every place to be taken', async () => {
    const entering = Array.from({ length: MAX_CONNECTIONS - admitted.length }, async () => {
      const smtp = await openSmtp(smtpPort);
      if (smtp.greeting.code === 220) await occupy(admitted[admitted.push(smtp) - 1]!);
    });
    await Promise.all(entering);
    return admitted.length === MAX_CONNECTIONS;
  });
  return admitted;
}

function repeatedly(action: () => void): void {
  const timer = setInterval(action, 500);
  onTestFinished(() => clearInterval(timer));
}

test('when all 1,000 places are in real use, one more sender gets 421, which is on record', async () => {
  const piece = `${'x'.repeat(998)}\r\n`.repeat(17);
  const busy: Smtp[] = [];
  repeatedly(() => busy.splice(0, 250).forEach((smtp) => (smtp.write(piece), busy.push(smtp))));
  await crowd(async (smtp) => (await smtp.begin(SENDER, INBOX), busy.push(smtp)));

  // On a stalled machine one of the crowd may seem idle and give way, and the newcomer then takes that place.
  const { greeting } = await until('a refusal', async () => {
    const smtp = await openSmtp(smtpPort);
    onTestFinished(smtp.close);
    return smtp.greeting.code !== 220 && smtp;
  });
  expect(greeting.text).toBe('421 4.7.0 Too many connections, please try again later');
  expect(await count(`refusal WHERE reason = 'too_many_connections'`)).toBeGreaterThan(0);
});

test('1,000 connections that idle or dribble give way to senders, the idlest first', async () => {
  const habits = [
    { begin: () => {}, dribble: '' },
    { begin: (smtp: Smtp) => smtp.write('NOOP '), dribble: 'x' },
    { begin: (smtp: Smtp) => smtp.begin(SENDER, INBOX), dribble: 'x\r\n' },
    { begin: () => {}, dribble: 'NOOP\r\n' },
  ];
  const dribblers: { smtp: Smtp; dribble: string }[] = [];
  let entered = 0;
  const idlers = await crowd(async (smtp) => {
    const { begin, dribble } = habits[entered++ % habits.length]!;
    await begin(smtp);
    dribblers.push({ smtp, dribble });
  });
  repeatedly(() => dribblers.forEach(({ smtp, dribble }) => smtp.write(dribble)));

  // Each keeps its place, so that every habit has to give way.
  const senders: Smtp[] = [];
  onTestFinished(() => senders.forEach((smtp) => smtp.close()));
  while (senders.length < 40) {
    const smtp = await until('a place', () => openSmtp(smtpPort).then((smtp) => smtp.greeting.code === 220 && smtp));
    senders.push(smtp);
    await receiver.first(idIn(await smtp.send(SENDER, INBOX, message())));
  }
  const evicted = () => dribblers.filter(({ smtp }) => smtp.socket().destroyed);
  await until('as many to be closed', () => evicted().length === senders.length);
  expect(senders.filter((smtp) => smtp.socket().destroyed)).toEqual([]);
  expect(idlers.filter((smtp) => !smtp.socket().destroyed)).toHaveLength(MAX_CONNECTIONS - senders.length);
  expect(
    (
      await evicted()
        .find(({ dribble }) => !dribble)!
        .smtp.read()
    ).text,
  ).toMatch(/^421 4\.4\.2 Too slow/);
});

/** Until the function that it gives is called, no processing can end. */
const holdUpProcessing = async () =>
  (await openTransaction(installation.database.url, 'LOCK reading IN SHARE MODE')).commit;

/** A new sender's MAIL gets no answer until processing goes on, and then a 250. */
async function expectToWaitFor(goOn: () => Promise<void>) {
  const smtp = await openSmtp(smtpPort);
  const reply = smtp.command(`MAIL FROM:<${SENDER}>`).finally(smtp.close);
  // This MAIL came later, and its refusal takes a trip to the database.
  const later = await openSmtp(smtpPort);
  expect((await later.command(`MAIL FROM:<${SENDER}> SIZE=9999999999`).finally(later.close)).code).toBe(552);
  expect(await Promise.race([reply, 'waiting'])).toBe('waiting');
  const unprocessed = await count('intake');
  await goOn();
  expect((await reply).code).toBe(250);
  return unprocessed;
}

test('with 2,000 emails unprocessed, senders wait, and none is refused or lost', async () => {
  const goOn = await holdUpProcessing();
  const ids: string[] = [];
  const sending = sendMany({ smtpPort }, INBOX, MAX_UNPROCESSED + 200, ids);
  await until('the limit', () => ids.length >= MAX_UNPROCESSED, 50);

  // Each of the 20 connections may finish the email that it had begun.
  expect(await expectToWaitFor(goOn)).toBeLessThanOrEqual(MAX_UNPROCESSED + 20);
  expect(await sending).toHaveLength(MAX_UNPROCESSED + 200);
  const delivered = () => new Set(receiver.requests.map(({ json }) => json.data.email.id));
  await until('all to be delivered', () => delivered().isSupersetOf(new Set(ids)), 60);
});

test('with 128 MB unprocessed, senders wait, but a few large messages cannot bring that about', async () => {
  const goOn = await holdUpProcessing();
  const withFile = (megabytes: number) => {
    const attachments = [{ fileName: 'scan.pdf', content: Buffer.alloc(megabytes * 2 ** 20) }];
    return toData(message({ attachments, headers: { 'Message-ID': undefined } }));
  };
  const [huge, large] = [withFile(25), withFile(1)];
  const smtp = await openSmtp(smtpPort);
  onTestFinished(smtp.close);
  const ids = [];
  while (ids.length < 128) {
    await smtp.begin(SENDER, INBOX);
    smtp.write(ids.length < 4 ? huge : large);
    ids.push(idIn(await smtp.read()));
  }
  expect(await expectToWaitFor(goOn)).toBe(ids.length);
  for (const id of ids) await receiver.first(id);
});

test('the backlog of a hanging, a refusing and a paused webhook slows neither intake nor another webhook', async () => {
  const [hanging, gone] = await Promise.all([startReceiver(hang), startReceiver()]);
  await gone.stop();
  const stuck = [{ url: hanging.url, timeoutSeconds: 300 }, { url: gone.url }, { url: receiver.url, paused: true }];
  for (const webhook of stuck) await installation.connect('stuck@example.com', { retrySchedule: [3600], ...webhook });

  // Were waiting deliveries counted as unprocessed, the senders would stall for good.
  const backlog = MAX_UNPROCESSED + 300;
  expect(await sendMany({ smtpPort }, 'stuck@example.com', backlog)).toHaveLength(backlog);
  const [id] = await sendMany({ smtpPort }, INBOX, 1);
  await receiver.first(id!);
  await until('all to be processed', async () => !(await count('intake')));
  expect(await count(`delivery WHERE status = 'pending' AND recipients = '{stuck@example.com}'`)).toBe(3 * backlog);
});
