import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { withConnection } from '@/lib/infra/db/connection';
import { openPool } from '@/lib/infra/db/open-pool';
import { freePort, launch } from '@/tests/support';
import { launchMailslot } from '@/tests/support/command';
import { removeFolder, temporaryFolder } from '@/tests/support/processes';
import { certify, startPostgres, type PostgresServer } from './postgres-server';

const HOW_CONNECTED =
  "SELECT CASE WHEN ssl THEN 'TLS' ELSE 'plain' END AS how FROM pg_stat_ssl WHERE pid = pg_backend_pid()";

const folder = temporaryFolder();
const ca = certify('Private CA');
const client = certify('by_certificate', ca);
const FILES = { ca: ca.cert, 'other-ca': certify('Other CA').cert, cert: client.cert, key: client.key };
let [server, serverWithoutTls]: PostgresServer[] = [];

beforeAll(async () => {
  for (const [name, text] of Object.entries(FILES)) fs.writeFileSync(path.join(folder, name), text, { mode: 0o600 });
  [server, serverWithoutTls] = await Promise.all([startPostgres(ca), startPostgres()]);
  for (const role of ['either', 'plain_only', 'tls_only', 'by_certificate']) await server.addRole(role);
  await serverWithoutTls.addRole('either');
});
afterAll(async () => {
  await Promise.all([server?.stop(), serverWithoutTls?.stop()]);
  removeFolder(folder);
});
beforeEach(() => {
  for (const name of Object.keys(process.env)) if (name.startsWith('PG')) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', folder);
  return () => vi.unstubAllEnvs();
});

/** In a query, `$name` is the file of that name. */
const urlOf = (role: string, query: string, host?: string, at = server!) =>
  at.url(role, `postgres?${query.replaceAll('$', `${folder}/`)}`, host);

const ours = (url: string) =>
  withConnection(url, (connection) => connection.query(HOW_CONNECTED)).then(
    ({ rows }) => rows[0].how,
    () => 'refused',
  );

async function expectAsPsql(url: string, expected: string) {
  const psql = launch(server!.psql, ['-XAtwc', HOW_CONNECTED, url]);
  const theirs = (await psql.ended) === 0 ? psql.output().trim() : 'refused';
  expect({ ours: await ours(url), psql: theirs }).toEqual({ ours: expected, psql: expected });
}

test.each([
  ['tls_only', '', 'TLS'],
  ['tls_only', 'sslmode=disable', 'refused'],
  ['tls_only', 'sslmode=allow', 'TLS'],
  ['tls_only', 'sslmode=prefer', 'TLS'],
  ['tls_only', 'sslmode=require', 'TLS'],
  ['tls_only', 'ssl=true', 'TLS'],
  ['tls_only', 'sslmode=require&channel_binding=require', 'TLS'],
  ['tls_only', 'sslmode=require&sslrootcert=$ca', 'TLS'],
  ['tls_only', 'sslmode=require&sslrootcert=$other-ca', 'refused'],
  ['tls_only', 'sslmode=verify-ca', 'refused'],
  ['tls_only', 'sslmode=verify-ca&sslrootcert=$ca', 'TLS'],
  ['tls_only', 'sslmode=verify-full', 'refused'],
  ['tls_only', 'sslmode=verify-full&sslrootcert=$ca', 'TLS'],
  ['tls_only', 'sslmode=verify-full&sslrootcert=$other-ca', 'refused'],
  ['tls_only', 'sslmode=verify-full&sslrootcert=system', 'refused'],
  ['tls_only', 'sslmode=requird', 'refused'],
  ['either', '', 'TLS'],
  ['either', 'sslmode=allow', 'plain'],
  ['either', 'sslmode=prefer&sslrootcert=$other-ca', 'plain'],
  ['plain_only', '', 'plain'],
  ['plain_only', 'sslmode=require', 'refused'],
  ['by_certificate', 'sslcert=$cert&sslkey=$key', 'TLS'],
  ['by_certificate', 'sslmode=require', 'refused'],
])('the role %s with "%s": %s, as in psql', (role, query, expected) => expectAsPsql(urlOf(role, query), expected));

test.each([
  ['require', 'TLS'],
  ['verify-ca', 'TLS'],
  ['verify-full', 'refused'],
])('a certificate for another name, with sslmode=%s: %s', (mode, expected) =>
  expectAsPsql(urlOf('tls_only', `sslmode=${mode}&sslrootcert=$ca`, '127.0.0.2'), expected),
);

test.each([
  ['', 'plain'],
  ['sslmode=prefer', 'plain'],
  ['sslmode=require', 'refused'],
  ['channel_binding=require', 'refused'],
])('a server without TLS, with "%s": %s', (query, expected) =>
  expectAsPsql(urlOf('either', query, undefined, serverWithoutTls), expected),
);

test('the environment and ~/.postgresql fill in what the URL leaves out', async () => {
  vi.stubEnv('PGSSLMODE', 'verify-full');
  await expectAsPsql(urlOf('either', ''), 'refused');
  await expectAsPsql(urlOf('either', 'sslmode=disable'), 'plain');
  vi.stubEnv('HOME', path.join(folder, 'home'));
  fs.cpSync(path.join(folder, 'ca'), path.join(folder, 'home/.postgresql/root.crt'));
  await expectAsPsql(urlOf('either', ''), 'TLS');
});

test('a Unix socket takes no TLS, and is where a URL without a host leads', async () => {
  await expectAsPsql(urlOf('tls_only', 'host=/tmp&sslmode=verify-full'), 'plain');
  expect(await ours(`postgresql://tls_only@/postgres?port=${server!.port}`)).toBe('plain');
});

test('a pool falls back for each of many queries at once', async () => {
  const pool = openPool(urlOf('plain_only', ''), { max: 4 });
  const results = await Promise.all(Array.from({ length: 20 }, () => pool.query(HOW_CONNECTED)));
  await pool.end();
  expect(new Set(results.map(({ rows }) => rows[0].how))).toEqual(new Set(['plain']));
});

test.each([
  ['a private CA', () => urlOf('tls_only', 'sslmode=verify-full'), /certificate.*Add sslrootcert=/],
  ['another name', () => urlOf('tls_only', 'sslmode=verify-full&sslrootcert=$ca', '127.0.0.2'), /altnames.*host name/],
  ['a missing file', () => urlOf('tls_only', 'sslrootcert=$absent'), /sslrootcert cannot be read.*Correct the path/],
  ['a TLS-only server', () => urlOf('tls_only', 'sslmode=disable'), /no encryption.*sslmode/],
  ['no TLS', () => urlOf('either', 'sslmode=require', undefined, serverWithoutTls), /not support SSL.*Turn on ssl/],
  ['a wrong password', () => urlOf('tls_only', 'password=wrong'), /password authentication failed.*percent-encoded/],
  ['a missing right', () => urlOf('tls_only', ''), /may not create tables.*GRANT USAGE, CREATE ON SCHEMA "public"/],
  ['a missing schema', () => urlOf('tls_only', 'schema=mail'), /CREATE SCHEMA "mail" AUTHORIZATION "tls_only"/],
  ['an unchecked certificate', () => urlOf('tls_only', 'sslmode=require'), /is not checked.*verify-full/],
  [
    'an ignored parameter',
    () => urlOf('tls_only', 'target_session_attrs=any'),
    /target_session_attrs, which is ignored/,
  ],
])('doctor names %s', async (_, url, words) => {
  const doctor = launchMailslot(['doctor', '--json'], {
    DATABASE_URL: url(),
    MAILSLOT_DATA_DIR: folder,
    MAILSLOT_STORE: path.join(folder, 'store'),
    MAILSLOT_SECRET: 's'.repeat(32),
    MAILSLOT_SMTP_BIND: '127.0.0.1',
    MAILSLOT_SMTP_PORT: await freePort(),
    PORT: await freePort(),
  });
  await doctor.ended;
  const rows = JSON.parse(doctor.output()).filter(({ area }: any) => area === 'Database');
  expect(rows.map(({ message, fix }: any) => `${message} ${fix}`).join('\n')).toMatch(words);
});
