import fs from 'node:fs';
import path from 'node:path';
import Stripe from 'stripe';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { blobName } from '@/lib/infra/store/layout';
import { message, startDatabase, startMailslot, startReceiver, type Mailslot, type Receiver } from '@/tests/support';
import { runSql } from '@/tests/support/database';
import { removeFolder, temporaryFolder } from '@/tests/support/processes';
import { addMember, visitor, type Member } from '@/tests/support/team';
import { fails, keyOf, largeMessage, rawOf, succeeds } from './support';

const TO = 'support@example.com';
const scratch = temporaryFolder();
const backup = path.join(scratch, 'backup');

let original: Mailslot;
let receiver: Receiver;
let webhook: { id: string; secret: string };
let member: Member;
/** What was sent, by email id. */
const sent = new Map<string, string>();

async function send(mail: string): Promise<string> {
  const id = await original.send(TO, mail);
  sent.set(id, mail);
  return id;
}

beforeAll(async () => {
  [original, receiver] = await Promise.all([startMailslot(), startReceiver()]);
  ({ webhook } = await original.connect(TO, { url: receiver.url, paused: true }));
  member = await addMember(original, 'viewer');
  await send(message({ text: 'A tab\t, a backslash \\N, a lone \\. and 日本語' }));
  await send(largeMessage());
});
afterAll(async () => {
  await original.stop();
  removeFolder(scratch);
});

test('a backup taken while mail arrives restores the mail, the waiting deliveries, the users and the secret', async () => {
  const before = [...sent.keys()];
  const run = original.command(['backup', backup]);
  while (run.child.exitCode === null) await send(sent.size % 4 ? message() : largeMessage());
  expect(await succeeds(run)).toContain('It holds the generated secret');
  expect(fs.statSync(backup).mode & 0o077).toBe(0);

  const env = { MAILSLOT_DATA_DIR: path.join(scratch, 'restored') };
  await succeeds(original.command(['restore', backup], env));
  const restored = await startMailslot({ env });
  onTestFinished(() => restored.stop());
  const ids = (await restored.sql('SELECT id FROM email ORDER BY id')).map(({ id }) => id);
  expect(ids.length).toBeGreaterThan(before.length);
  expect(ids).toEqual([...sent.keys()].slice(0, ids.length));
  for (const id of ids) expect((await rawOf(restored, id)).endsWith(sent.get(id)!)).toBe(true);
  expect(await visitor(restored.url).signIn(member)).toBe('ok');

  await restored.api('PATCH', `/v1/webhooks/${webhook.id}`, { paused: false });
  const { body, headers } = await receiver.first(before[1]!);
  expect(Stripe.webhooks.constructEvent(body, headers['x-mlnd-signature']!, webhook.secret)).toBeDefined();
});

test('nothing is overwritten: neither an installation nor a backup', async () => {
  const [restoring, backingUp, nowhere] = await Promise.all([
    fails(original.command(['restore', backup])),
    fails(original.command(['backup', backup])),
    fails(original.command(['backup', path.join(scratch, 'none')], { MAILSLOT_DATA_DIR: path.join(scratch, 'typo') })),
  ]);
  expect(restoring).toContain('holds an installation, which a restore never overwrites');
  expect(backingUp).toContain('is not empty');
  expect(nowhere).toContain('typo has no installation');
});

test('a restore into an outside database needs the secret and a store of its own, and a failed one can be run again', async () => {
  const database = await startDatabase();
  onTestFinished(() => database.stop());
  const env = {
    DATABASE_URL: database.url,
    MAILSLOT_STORE: path.join(scratch, 'store'),
    MAILSLOT_SECRET: fs.readFileSync(path.join(backup, 'secret'), 'utf8'),
  };
  const restore = (changes = {}) => original.command(['restore', backup], { ...env, ...changes });
  expect(await fails(restore({ MAILSLOT_SECRET: 'x'.repeat(32) }))).toContain(
    'MAILSLOT_SECRET does not open this backup',
  );
  expect(await fails(restore({ MAILSLOT_STORE: path.join(original.dataDir, 'store') }))).toContain(
    'belongs to another database',
  );

  const table = path.join(backup, 'database/raw_message.gz');
  const whole = fs.readFileSync(table);
  fs.writeFileSync(table, whole.subarray(0, -10));
  expect(await fails(restore())).toMatch(/Could not load .*raw_message.gz.*Nothing was restored/);
  expect(await runSql(database.url, 'SELECT FROM email')).toEqual([]);
  fs.writeFileSync(table, whole);

  const id = [...sent.keys()][1]!;
  fs.rmSync(path.join(backup, 'store', blobName(await keyOf(original, id))));
  expect(await fails(restore())).toContain(`The backup lacks the message of email ${id}.`);
  // As if it had been deleted between the snapshot and the copying of its message.
  const manifest = path.join(backup, 'manifest.json');
  fs.writeFileSync(manifest, JSON.stringify({ ...JSON.parse(fs.readFileSync(manifest, 'utf8')), deleted: [id] }));
  const [, count] = /Restored (\d+) emails/.exec((await succeeds(restore())).replaceAll(',', ''))!;
  expect(await runSql(database.url, 'SELECT FROM email')).toHaveLength(Number(count));
  expect(await runSql(database.url, 'SELECT FROM email WHERE id = $1', [id])).toEqual([]);
});

test('a backup works while Mailslot is stopped, and names a message that the store has lost', async () => {
  const id = await send(largeMessage());
  fs.rmSync(path.join(original.dataDir, 'store', blobName(await keyOf(original, id))));
  await original.supervisor().stop();
  const second = path.join(scratch, 'second');
  expect(await fails(original.command(['backup', second]))).toContain(`missing from the store (1): ${id}.`);
  expect(JSON.parse(fs.readFileSync(path.join(second, 'manifest.json'), 'utf8'))).toMatchObject({
    lost: [id],
    deleted: [],
  });
});
