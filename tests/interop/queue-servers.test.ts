import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { freePort, openSmtp, startMailslot, startReceiver, startRedis, until, type Mailslot } from '@/tests/support';
import { diagnose } from '@/tests/support/doctor';
import { removeFolder, temporaryFolder } from '@/tests/support/processes';
import { startPostgres, type PostgresServer } from './postgres-server';

const COMPLAINT = /The queue is not answering/;
const store = temporaryFolder();
let postgres: PostgresServer;
let mailslot: Mailslot;

beforeAll(async () => {
  postgres = await startPostgres();
  await postgres.addRole('either');
  await postgres.sql('CREATE DATABASE mail OWNER either');
  const env = { DATABASE_URL: postgres.url('either', 'mail'), MAILSLOT_STORE: store, MAILSLOT_SECRET: 's'.repeat(32) };
  mailslot = await startMailslot({ env });
});
afterAll(async () => {
  await mailslot.stop();
  await postgres.stop();
  removeFolder(store);
});

async function expectMailToFlow() {
  const receiver = await startReceiver();
  const address = `to-${receiver.port}@example.com`;
  await mailslot.connect(address, { url: receiver.url });
  await receiver.first(await mailslot.send(address));
  await receiver.stop();
}

async function redisWith(...options: string[]) {
  const redis = await startRedis(...options);
  onTestFinished(() => redis.stop());
  return {
    ...redis,
    asUser: redis.url.replace('//', '//mail:secret@'),
    allow: (rights: string) => redis.command('ACL', 'SETUSER', 'mail', 'on', '>secret', ...rights.split(' ')),
    /** A chore's job was taken, and has been finished. */
    jobDone: () =>
      until(
        'a finished job',
        async () =>
          JSON.stringify(await redis.command('XRANGE', 'bull:mailslot:events', '-', '+')).includes('"completed"'),
        40,
      ),
  };
}

test('a worker whose queue finds the PostgreSQL role at its connection limit recovers', async () => {
  const count = async (rows: string) => (await postgres.sql(`SELECT FROM ${rows}`, 'mail')).length;
  const jobsDone = () => count("bullmq.event WHERE event = 'completed'");
  await until('a finished job', jobsDone);

  // The web role keeps its hands off, and a new worker gets the one connection that it needs to be ready.
  const { web } = mailslot.pids();
  process.kill(web, 'SIGSTOP');
  try {
    await postgres.sql('ALTER ROLE either CONNECTION LIMIT 1');
    process.kill(mailslot.pids().worker, 'SIGKILL');
    await postgres.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'either'");
    await mailslot.supervisor().printed(/Started worker[^]*Started worker/);
    await mailslot.supervisor().printed(/too many connections.*The queue is not answering/);
    // It has the time to greet.
    (await openSmtp(mailslot.smtpPort)).close();
  } finally {
    await postgres.sql('ALTER ROLE either CONNECTION LIMIT 45');
    process.kill(web, 'SIGCONT');
  }
  const { worker } = mailslot.pids();
  const before = await jobsDone();
  await until('another finished job', async () => (await jobsDone()) > before, 30);
  await expectMailToFlow();
  expect(mailslot.pids().worker).toBe(worker);
  expect(await diagnose(mailslot, 'Queue')).toContain('warning: PostgreSQL limits this role to 45 connections');
  await postgres.sql('ALTER ROLE either CONNECTION LIMIT -1');
});

test('the queue works for a Redis user who lacks INFO', async () => {
  const redis = await redisWith();
  await redis.allow('~bull:mailslot:* +@all -@dangerous');
  await mailslot.restart({ REDIS_URL: redis.asUser });
  await expectMailToFlow();
  await redis.jobDone();
  expect(await diagnose(mailslot, 'Queue')).toContain('warning: Redis refuses INFO');
  await redis.allow('+info');
  expect(await diagnose(mailslot, 'Queue')).toContain('ok: Redis answers');
});

test('mail flows while Redis refuses the password or scripts, and the queue recovers with no connection left over', async () => {
  const redis = await redisWith();
  await mailslot.restart({ REDIS_URL: redis.asUser });
  await mailslot.supervisor().printed(COMPLAINT);
  await expectMailToFlow();
  expect(await diagnose(mailslot, 'Queue')).toMatch(/problem: .*WRONGPASS/);
  await redis.allow('~* +@all -@scripting');
  await expectMailToFlow();
  expect(await diagnose(mailslot, 'Queue')).toMatch(/problem: .*NOPERM.*Give its user the rights/);
  await redis.allow('+@scripting');
  await redis.jobDone();
  // The worker's three, and perhaps the web role's one.
  await until('few connections', async () => (await redis.command('CLIENT', 'LIST')).match(/user=mail/g).length <= 4);
  expect(mailslot.supervisor().output()).not.toContain('Lost');
});

test.each([true, false])('a Redis Cluster is refused at start and by doctor (slots assigned: %s)', async (assigned) => {
  const redis = await redisWith('--cluster-enabled', 'yes', '--cluster-port', `${await freePort()}`);
  if (assigned) {
    await redis.command('CLUSTER', 'ADDSLOTSRANGE', '0', '16383');
    await until('the cluster', async () => /cluster_state:ok/.test(await redis.command('CLUSTER', 'INFO')));
  }
  await redis.allow('~* +@all -@dangerous');
  const run = mailslot.command(['worker'], { REDIS_URL: redis.asUser, MAILSLOT_SMTP_PORT: await freePort() });
  onTestFinished(async () => void (await run.stop()));
  expect(await run.ended).toBe(1);
  expect(run.output()).toContain('REDIS_URL names a Redis Cluster');
  expect(await diagnose(mailslot, 'Queue', { REDIS_URL: redis.url })).toContain(
    'problem: REDIS_URL names a Redis Cluster',
  );
});
