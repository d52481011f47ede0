import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { migrationsFolder } from '@/cli/setup/paths.js';
import { migrate } from '@/lib/infra/db/migrate';
import { freePort, startDatabase, type TestDatabase } from '@/tests/support';
import { runSql } from '@/tests/support/database';
import { removeFolder, temporaryFolder } from '@/tests/support/processes';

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
