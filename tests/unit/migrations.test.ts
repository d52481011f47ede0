import { expect, test } from 'vitest';
import { migrationsFolder } from '@/cli/setup/paths.js';
import { bareSql, readMigrations } from '@/lib/infra/db/migration-files';

/**
 * Tables that grow with the mail. A start waits for its migrations, so none may read or write all of one.
 * After a one-letter alias, as in `u.email`, the word is a column.
 */
const LARGE = /(?<!\b[a-z]\.)\b(email|raw_message|intake|reading|thread_link|delivery|attempt|orphan_blob)\b/i;

const NAME = String.raw`"?\w+"?`;
const CONSTANT = String.raw`(-?[\d.]+|''(::\w+)?|true|false|now\(\))`;
const PLAIN_TYPE = String.raw`(text|boolean|smallint|integer|bigint|double precision|uuid|bytea|jsonb?|timestamptz)(\(\))?(\[\])?`;

/** Changes to the catalogue alone. What is not listed counts as slow until someone has shown that it is not. */
const QUICK_CHANGES = [
  `ADD (COLUMN )?${NAME} ${PLAIN_TYPE}( COLLATE ${NAME})?( NOT NULL| DEFAULT ${CONSTANT})*`,
  'ADD CONSTRAINT .* NOT VALID',
  `DROP (COLUMN |CONSTRAINT )?${NAME}`,
  `ALTER (COLUMN )?${NAME} (SET (DEFAULT|STATISTICS|STORAGE|COMPRESSION) .*|DROP (DEFAULT|NOT NULL))`,
  'RENAME .*',
  String.raw`(RE)?SET \(\)`,
].map((pattern) => new RegExp(`^${pattern}$`, 'i'));

function isQuick(statement: string): boolean {
  if (/^(VACUUM|CLUSTER|REINDEX)\b/i.test(statement)) return false;
  if (!LARGE.test(statement)) return true;
  if (/^(CREATE (UNIQUE )?INDEX CONCURRENTLY|(CREATE|DROP) TRIGGER|COMMENT ON|DROP TABLE) /i.test(statement))
    return true;
  if (/^CREATE (OR REPLACE )?FUNCTION /i.test(statement)) return true;
  if (/^CREATE TABLE /i.test(statement)) return !/\bSELECT\b/i.test(statement);
  const [, table = '', changes] = /^ALTER TABLE (\S+) (.*)/i.exec(statement) ?? [];
  if (!changes) return false;
  if (!LARGE.test(table)) return true;
  const withoutLists = changes.replace(/\((?:[^()]|\([^()]*\))*\)/g, '()');
  return withoutLists.split(/ ?, ?/).every((change) => QUICK_CHANGES.some((quick) => quick.test(change)));
}

/** The statements that take as long as a large table is large. A function's body does not run, and a DO block's does. */
const slowStatements = (sql: string) =>
  bareSql(sql)
    .replace(/'[^']*'/g, "''")
    .replace(/\bAS \$\$.*?\$\$/gi, '')
    .split(/;|\bDO \$\$ BEGIN\b/i)
    .map((statement) => statement.trim())
    .filter((statement) => !isQuick(statement));

test('no migration after the first rewrites, scans or plainly indexes a large table', () => {
  const later = readMigrations(migrationsFolder).slice(1);
  expect(later.flatMap(({ name, sql }) => slowStatements(sql).map((slow) => `${name}: ${slow}`))).toEqual([]);
});

test.each([
  'CREATE INDEX by_size ON email (size_bytes)',
  'create unique index one on "delivery" (event_id)',
  "UPDATE reading SET outcome = 'stored'",
  'DO $$ BEGIN DELETE FROM attempt; END $$',
  'CREATE TABLE copy AS SELECT * FROM email',
  'ALTER TABLE email ALTER size_bytes TYPE bigint',
  'ALTER TABLE email ALTER helo SET NOT NULL',
  'ALTER TABLE email ADD note text, ADD token uuid DEFAULT gen_random_uuid()',
  'ALTER TABLE email ADD number serial',
  'ALTER TABLE email ADD token text UNIQUE',
  'ALTER TABLE email ADD CONSTRAINT positive CHECK (size_bytes > 0)',
  'VACUUM FULL',
  'UPDATE public.email SET helo = NULL',
  'UPDATE user_account u SET name = u.email FROM email e',
])('the guard stops %s', (sql) => expect(slowStatements(sql)).toHaveLength(1));

test.each([
  'CREATE INDEX CONCURRENTLY by_size ON email (size_bytes)',
  "-- UPDATE email\nALTER TABLE reading ADD COLUMN version smallint NOT NULL DEFAULT 1, ADD note text DEFAULT 'a, b';",
  'ALTER TABLE email ADD seen_at timestamptz(3), ALTER helo DROP NOT NULL, SET (fillfactor = 90, vacuum_truncate = off)',
  'ALTER TABLE email ADD CONSTRAINT positive CHECK (size_bytes > 0) NOT VALID',
  'CREATE FUNCTION tidy() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NULL; DELETE FROM attempt; END $$',
  'UPDATE user_account u SET name = u.email',
  'UPDATE webhook SET paused = false; CREATE INDEX by_name ON webhook (name)',
])('the guard passes %s', (sql) => expect(slowStatements(sql)).toEqual([]));
