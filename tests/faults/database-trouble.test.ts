import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createPool } from '@/lib/infra/db/pool';
import { routesForRecipients } from '@/lib/mail/routing/route-email';
import { renewLease, takeLease } from '@/lib/services/deliveries/webhook-lease';
import { currentSnapshot } from '@/lib/services/routes/snapshot';
import { openSmtp, sleep, startReceiver, until } from '@/tests/support';
import { sendMany } from '@/tests/support/send-many';
import { openTransaction } from '@/tests/support/transaction';
import { startInstallation, type Installation } from './support/installation';

let installation: Installation;
let smtpPort: number;
const sql = (text: string, params?: unknown[]) => installation.database.sql(text, params);

beforeAll(async () => {
  installation = await startInstallation({ workerCount: 1, redisAndS3: false });
  smtpPort = installation.workers[0]!.port;
});
afterAll(() => installation.stop());

test('the commands that were pipelined behind a deferred one are deferred too, and not refused for good', async () => {
  await installation.connect('piped@example.com', { url: (await startReceiver()).url });
  const smtp = await openSmtp(smtpPort);
  onTestFinished(smtp.close);
  await sql('ALTER TABLE installation RENAME TO away');
  await sleep(50);
  smtp.write('MAIL FROM:<sender@example.org>\r\nRCPT TO:<piped@example.com>\r\nDATA\r\n');
  const replies = [await smtp.read(), await smtp.read(), await smtp.read()];
  await sql('ALTER TABLE away RENAME TO installation');
  expect(replies.map(({ code }) => code)).toEqual([250, 451, 451]);

  await smtp.command('RSET');
  expect((await smtp.command('DATA')).code).toBe(503);
});

test.for([
  ['off', 'on'],
  ['remote_apply', 'remote_apply'],
])('on a server whose synchronous_commit is %s, our commits are made with %s', async ([theirs, ours]) => {
  await sql(`ALTER DATABASE postgres SET synchronous_commit = ${theirs}`);
  const pool = createPool(1);
  const { rows } = await pool.query('SHOW synchronous_commit').finally(() => pool.end());
  await sql('ALTER DATABASE postgres RESET synchronous_commit');
  expect(rows).toEqual([{ synchronous_commit: ours }]);
});

test('routes and webhooks are read as of one moment, so that no route leads to an unknown webhook', async () => {
  const oldId = await installation.connect('moved@example.com', { url: (await startReceiver()).url });
  const change = await openTransaction(installation.database.url, 'LOCK route');
  const reading = currentSnapshot();
  // Time for it to read all but the routes.
  await sleep(300);
  await change.commit(`
    UPDATE webhook SET id = 'successor' WHERE id = '${oldId}';
    UPDATE route SET actions = replace(actions::text, '${oldId}', 'successor')::jsonb`);

  const { table, endpoints } = await reading;
  const [route] = routesForRecipients(table, ['moved@example.com'])[0]!.routes;
  expect([...endpoints.keys()]).toContain((route!.actions[0] as any).webhookId);
});

test('a lease that ran out in an outage stays with a holder that comes back, and passes on from a dead one', async () => {
  const id = await installation.connect('leased@example.com', { url: (await startReceiver()).url });
  const letTimePass = () =>
    sql(`UPDATE webhook_state SET leased_until = now() - interval '1 second' WHERE webhook_id = $1`, [id]);
  expect(await takeLease(id, 'first')).toBe(true);

  await letTimePass();
  expect(await takeLease(id, 'second')).toBe(false);
  expect(await renewLease(id, 'first')).toBe(true);

  await letTimePass();
  expect(await takeLease(id, 'second')).toBe(false);
  await letTimePass();
  expect(await takeLease(id, 'second')).toBe(true);
  expect(await renewLease(id, 'first')).toBe(false);
});

test('while attempts cannot be recorded, a webhook is sent no more than 1,000 beyond those in flight', async () => {
  const receiver = await startReceiver();
  await installation.connect('unrecorded@example.com', { url: receiver.url, maxInFlight: 20 });
  const lock = await openTransaction(installation.database.url, 'LOCK attempt IN SHARE MODE');
  const ids = await sendMany({ smtpPort }, 'unrecorded@example.com', 1200);
  await until('all to be processed', async () => !(await sql('SELECT FROM intake')).length);
  await receiver.waitFor(1000);
  await sleep(500);
  expect(receiver.requests.length).toBeLessThanOrEqual(1020);

  await lock.commit();
  expect((await receiver.waitFor(1200)).map(({ json }) => json.data.email.id).sort()).toEqual(ids.sort());
});

test('a connection that is cut while nobody listens to it does not end the process', async () => {
  const pool = createPool(1);
  onTestFinished(() => pool.end());
  const client = await pool.connect();
  const [{ pid }] = (await client.query('SELECT pg_backend_pid() AS pid')).rows;
  const ended = new Promise((resolve) => client.removeAllListeners().once('end', resolve));
  await sql('SELECT pg_terminate_backend($1)', [pid]);
  await ended;
  await expect(client.query('SELECT')).rejects.toThrow('not queryable');
  client.release(true);
});
