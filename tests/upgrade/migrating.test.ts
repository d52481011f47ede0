// What a later release's migrations will meet on an installation that is at work.
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { inRoot } from '@/cli/setup/paths.js';
import { migrate } from '@/lib/infra/db/migrate';
import { fails } from '@/tests/integration/operations/support';
import { freePort, message, openSmtp, startMailslot, startReceiver, until, type Mailslot } from '@/tests/support';
import { launchMailslot } from '@/tests/support/command';
import { removeFolder, temporaryFolder } from '@/tests/support/processes';
import { openTransaction } from '@/tests/support/transaction';

/** Today's build, laid out as an installed package, to which each test adds a migration. */
const laterRelease = temporaryFolder();
const migrations = path.join(laterRelease, 'prisma/migrations');
let mailslot: Mailslot;

beforeAll(async () => {
  mailslot = await startMailslot();
  await mailslot.connect('support@example.com', { url: (await startReceiver()).url });
  for (const part of ['package.json', 'cli/mailslot.js', 'cli/setup', 'dist', 'prisma/migrations'])
    fs.cpSync(inRoot(part), path.join(laterRelease, part), { recursive: true });
  fs.symlinkSync(inRoot('node_modules'), path.join(laterRelease, 'node_modules'));
});
afterAll(async () => {
  await mailslot?.stop();
  removeFolder(laterRelease);
});

function addMigration(name: string, sql: string) {
  fs.mkdirSync(path.join(migrations, name));
  fs.writeFileSync(path.join(migrations, name, 'migration.sql'), sql);
}

async function startLaterWorker() {
  const port = await freePort();
  const worker = launchMailslot(['worker'], { ...mailslot.settings, MAILSLOT_SMTP_PORT: port }, 'pipe', laterRelease);
  onTestFinished(async () => void (await worker.stop()));
  await worker.printed(/Mailslot is ready/);
  return { ...worker, port };
}

const waiting = (start: string) =>
  mailslot.sql("SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND starts_with(query, $1)", [start]);

test('a backup frees the tables that it has copied, and is not finished if a migration overtakes it', async () => {
  const backup = temporaryFolder();
  onTestFinished(() => removeFolder(backup));
  const obstacle = await openTransaction(mailslot.databaseUrl(), 'LOCK TABLE audit_entry');
  const backingUp = mailslot.command(['backup', backup]);
  await until('the backup to reach a late table', async () => (await waiting('COPY "audit_entry"')).length);
  addMigration('9001_column', 'ALTER TABLE email ADD note text');
  expect(await migrate(mailslot.databaseUrl(), migrations)).toEqual(['9001_column']);
  await obstacle.commit();
  expect(await fails(backingUp)).toContain('migrated during the backup');
  expect(fs.readdirSync(backup)).not.toContain('manifest.json');
});

test('a worker accepts mail while its index is built, and the next start redoes a build that a kill cut short', async () => {
  addMigration('9002_index', 'CREATE INDEX CONCURRENTLY email_by_helo ON email (helo)');
  const validity = () => mailslot.sql("SELECT indisvalid FROM pg_index WHERE indexrelid = 'email_by_helo'::regclass");
  // The build waits for this writer, as it would for a large table.
  const writer = await openTransaction(mailslot.databaseUrl(), 'LOCK TABLE email IN ROW EXCLUSIVE MODE');
  const first = await startLaterWorker();
  await until('the build to begin', async () => (await waiting('CREATE INDEX')).length);
  const smtp = await openSmtp(first.port);
  expect(await smtp.send('sender@example.org', 'support@example.com', message())).toMatchObject({ code: 250 });
  smtp.close();

  await first.stop('SIGKILL');
  await until('the build to end with its process', async () => !(await waiting('CREATE INDEX')).length);
  expect(await validity()).toEqual([{ indisvalid: false }]);
  await writer.commit();
  await (await startLaterWorker()).printed(/Applied migration 9002_index/);
  expect(await validity()).toEqual([{ indisvalid: true }]);
});

test('an autovacuum that would take many minutes gives way to a migration', async () => {
  await mailslot.sql(`CREATE TABLE slow WITH (autovacuum_vacuum_cost_delay = 100, autovacuum_vacuum_cost_limit = 1, fillfactor = 10)
    AS SELECT repeat('x', 1000) FROM generate_series(1, 10000)`);
  const vacuuming = "SELECT FROM pg_stat_progress_vacuum WHERE relid = 'slow'::regclass";
  await until('the autovacuum', async () => (await mailslot.sql(vacuuming)).length, 90);
  addMigration('9003_column', 'ALTER TABLE slow ADD note text');
  expect(await migrate(mailslot.databaseUrl(), migrations)).toEqual(['9003_column']);
});
