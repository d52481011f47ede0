import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { migrationsFolder } from '@/cli/setup/paths.js';
import { buildIndexes } from '@/lib/infra/db/build-indexes';
import { migrate } from '@/lib/infra/db/migrate';
import { freePort, startDatabase, until, type TestDatabase } from '@/tests/support';
import { runSql } from '@/tests/support/database';
import { removeFolder, temporaryFolder } from '@/tests/support/processes';
import { openTransaction } from '@/tests/support/transaction';

let server: TestDatabase;
beforeAll(async () => void (server = await startDatabase()));
afterAll(() => server.stop());

function folderOf(migrations: Record<string, string>): string {
  const folder = temporaryFolder();
  onTestFinished(() => removeFolder(folder));
  for (const [name, sql] of Object.entries(migrations)) {
    fs.mkdirSync(path.join(folder, name));
    fs.writeFileSync(path.join(folder, name, 'migration.sql'), sql);
  }
  return folder;
}

const first = { '1_first': 'CREATE TABLE a (id int);\nSELECT pg_sleep(0.1);' };
const both = { ...first, '2_second': 'INSERT INTO a VALUES (1);' };

test('processes that start together apply each migration once, in order', async () => {
  const url = await server.create();
  const folder = folderOf(both);
  const applied = await Promise.all(Array.from({ length: 8 }, () => migrate(url, folder)));
  expect(applied.flat().sort()).toEqual(['1_first', '2_second']);
  expect(await runSql(url, 'SELECT id FROM a')).toEqual([{ id: 1 }]);
});

test("the product's migrations are recorded as Prisma records them", async () => {
  const url = await server.create();
  const [name] = await migrate(url, migrationsFolder);
  const sql = fs.readFileSync(`prisma/migrations/${name}/migration.sql`);
  expect(await runSql(url, 'SELECT * FROM _prisma_migrations WHERE migration_name = $1', [name])).toMatchObject([
    { checksum: createHash('sha256').update(sql).digest('hex'), finished_at: expect.any(Date), applied_steps_count: 1 },
  ]);
  expect(await migrate(url, migrationsFolder)).toEqual([]);
});

test('a failed migration leaves nothing behind, and keeps those before it', async () => {
  const url = await server.create();
  const broken = folderOf({ ...first, '2_second': 'INSERT INTO a VALUES (7); SELECT 1 / 0;' });
  await expect(migrate(url, broken)).rejects.toThrow('Migration 2_second failed and was undone: division by zero.');
  expect(await migrate(url, folderOf(both))).toEqual(['2_second']);
  expect(await runSql(url, 'SELECT id FROM a')).toEqual([{ id: 1 }]);
});

test('a database that a newer release migrated is refused', async () => {
  const url = await server.create();
  await migrate(url, folderOf(both));
  await expect(migrate(url, folderOf(first))).rejects.toThrow(/newer release .*2_second/);
});

test('a migration that changed is refused, unless only its line ends did', async () => {
  const url = await server.create();
  await migrate(url, folderOf(first));
  expect(await migrate(url, folderOf({ '1_first': first['1_first'].replace('\n', '\r\n') }))).toEqual([]);
  await expect(migrate(url, folderOf({ '1_first': 'CREATE TABLE b ()' }))).rejects.toThrow(/1_first has changed/);
});

test('a database that is not UTF8 is refused', async () => {
  const url = await server.create("ENCODING 'LATIN1' TEMPLATE template0");
  await expect(migrate(url, migrationsFolder)).rejects.toThrow(/DATABASE_URL has the encoding LATIN1/);
});

test('a database that does not answer is named, without its password', async () => {
  const url = `postgresql://me:hunter2@127.0.0.1:${await freePort()}/mail`;
  await expect(migrate(url, migrationsFolder)).rejects.toThrow(/^(?!.*hunter2).*DATABASE_URL.*ECONNREFUSED/);
});

/** Waits until a statement that starts so is waiting for a lock, and gives its server process. */
const blocked = (url: string, start: string) =>
  until(`${start} to wait`, async () => {
    const waiting = `SELECT pid FROM pg_stat_activity
      WHERE datname = current_database() AND wait_event_type = 'Lock' AND starts_with(query, $1)`;
    return (await runSql<{ pid: number }>(url, waiting, [start]))[0]?.pid;
  });

test('a migration that waits for a table lets inserts pass, and is applied once the table is free', async () => {
  const url = await server.create();
  await migrate(url, folderOf(first));
  const backup = await openTransaction(url, 'SELECT FROM a');
  const waits: string[] = [];
  const folder = folderOf({ ...first, '2_column': 'ALTER TABLE a ADD note text' });
  const starts = Promise.all([migrate(url, folder, (name) => waits.push(name)), migrate(url, folder)]);
  for (const id of [1, 2]) {
    await blocked(url, 'ALTER TABLE');
    await runSql(url, `SET lock_timeout = '5s'; INSERT INTO a VALUES (${id})`);
  }
  await until('word of the wait', () => waits.length);
  await backup.commit();
  expect((await starts).flat()).toEqual(['2_column']);
  expect(waits).toEqual(['2_column']);
  expect(await runSql(url, 'SELECT note FROM a')).toHaveLength(2);
});

describe('an index that is built concurrently', () => {
  const indexed = {
    ...first,
    '2_index': '-- Lists need it; nothing else does.\nCREATE UNIQUE INDEX CONCURRENTLY a_by_id\n  ON a (id);\n',
    '3_later': 'CREATE TABLE b ()',
  };
  const indexes = (url: string) =>
    runSql(url, "SELECT indisvalid AS valid FROM pg_index WHERE indrelid = 'a'::regclass");

  async function migrated() {
    const [url, folder] = [await server.create(), folderOf(indexed)];
    expect(await migrate(url, folder)).toEqual(['1_first', '3_later']);
    return { url, folder };
  }

  test('is built by one of many processes, and holds up neither inserts nor starts', async () => {
    const { url, folder } = await migrated();
    // The build waits for this writer, as it would for a large table.
    const writer = await openTransaction(url, 'INSERT INTO a VALUES (1)');
    const built: string[] = [];
    const builds = Array.from({ length: 4 }, () => buildIndexes(url, folder, (name) => built.push(name)));
    await blocked(url, '-- Lists');
    await runSql(url, 'INSERT INTO a VALUES (2)');
    expect(await migrate(url, folder)).toEqual([]);
    await writer.commit();
    await Promise.all(builds);
    expect(built).toEqual(['2_index']);
    expect(await indexes(url)).toEqual([{ valid: true }]);
  });

  test('is built anew when a build was cut short', async () => {
    const { url, folder } = await migrated();
    const writer = await openTransaction(url, 'INSERT INTO a VALUES (1)');
    const building = buildIndexes(url, folder);
    await runSql(url, 'SELECT pg_terminate_backend($1, 10000)', [await blocked(url, '-- Lists')]);
    expect(await indexes(url)).toEqual([{ valid: false }]);
    expect(await migrate(url, folder)).toEqual([]);
    await writer.commit();
    await building;
    expect(await indexes(url)).toEqual([{ valid: true }]);
  });

  test('leaves nothing behind when it fails, and is tried again by the next start', async () => {
    const { url, folder } = await migrated();
    await runSql(url, 'INSERT INTO a VALUES (1), (1)');
    await expect(buildIndexes(url, folder)).rejects.toThrow('Migration 2_index failed: could not create unique index');
    expect(await indexes(url)).toEqual([]);
    await runSql(url, 'DELETE FROM a');
    await buildIndexes(url, folder);
    expect(await indexes(url)).toEqual([{ valid: true }]);
  });

  test('can be dropped by a later migration', async () => {
    const { url } = await migrated();
    await buildIndexes(url, folderOf({ ...indexed, '4_drop': 'DROP INDEX CONCURRENTLY IF EXISTS a_by_id;' }));
    expect(await indexes(url)).toEqual([]);
  });

  test('must have its migration to itself', async () => {
    const folder = folderOf({ '1_both': 'CREATE TABLE a (id int); CREATE INDEX CONCURRENTLY a_by_id ON a (id);' });
    await expect(migrate(server.url, folder)).rejects.toThrow('Migration 1_both must be one statement');
  });
});
