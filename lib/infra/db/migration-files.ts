import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

export interface Migration {
  name: string;
  sql: string;
  checksum: string;
  /** The index that it builds or drops concurrently. Such a migration runs outside a transaction, after the start. */
  index?: string;
}

const CONCURRENT_STATEMENT =
  /^(?:CREATE (?:UNIQUE )?INDEX CONCURRENTLY (\w+) ON [^;]+|DROP INDEX CONCURRENTLY IF EXISTS (\w+)) ?;?$/i;

/** SQL on one line and without its comments, for matching against patterns. */
export const bareSql = (sql: string) =>
  sql
    .replace(/('[^']*')|--.*|\/\*[^]*?\*\//g, (_, literal?: string) => literal ?? ' ')
    .replace(/\s+/g, ' ')
    .trim();

function concurrentIndexOf(name: string, sql: string): string | undefined {
  const bare = bareSql(sql);
  if (!/\bINDEX CONCURRENTLY\b/i.test(bare)) return undefined;
  const [, built, dropped] = CONCURRENT_STATEMENT.exec(bare) ?? [];
  const index = built ?? dropped;
  if (index) return index;
  throw new Error(
    `Migration ${name} must be one statement: CREATE INDEX CONCURRENTLY name ON …, or DROP INDEX CONCURRENTLY IF EXISTS name.`,
  );
}

/** The migrations of a folder that is laid out as Prisma's, oldest first. */
export function readMigrations(folder: string): Migration[] {
  const file = (name: string) => path.join(folder, name, 'migration.sql');
  const names = fs.readdirSync(folder).filter((name) => fs.existsSync(file(name)));
  return names.sort().map((name) => {
    const sql = fs.readFileSync(file(name), 'utf8').replaceAll('\r\n', '\n');
    return { name, sql, checksum: createHash('sha256').update(sql).digest('hex'), index: concurrentIndexOf(name, sql) };
  });
}
