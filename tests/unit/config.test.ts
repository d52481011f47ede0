import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { privateDatabase } from '@/lib/infra/config/data-folder';
import { loadConfig } from '@/lib/infra/config/load-config';
import { SETTING_NAMES } from '@/lib/infra/config/settings';
import { inNetworks } from '@/lib/infra/networks';

const dataDir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'mailslot-config-')));
const load = (settings: Record<string, string> = {}) => loadConfig({ MAILSLOT_DATA_DIR: dataDir, ...settings });
afterAll(() => fs.rmSync(dataDir, { recursive: true }));

describe('settings', () => {
  test('local mode stays on loopback and lets webhooks reach it', () => {
    expect(load()).toMatchObject({
      localMode: true,
      url: 'http://127.0.0.1:3000',
      web: { port: 3000, bind: '127.0.0.1' },
      smtp: { port: 2525, bind: '127.0.0.1', maxMessageBytes: 40 * 1024 * 1024 },
      allowedNetworks: ['127.0.0.0/8', '::1/128'],
      privateDatabase: true,
      store: { kind: 'folder', path: path.join(dataDir, 'store') },
    });
  });

  test('a public address opens SMTP only, and closes loopback to webhooks', () => {
    expect(load({ MAILSLOT_URL: ' HTTPS://Mail.Example.com/ ' })).toMatchObject({
      localMode: false,
      url: 'https://mail.example.com',
      hostname: 'mail.example.com',
      web: { bind: '127.0.0.1' },
      smtp: { bind: undefined },
      allowedNetworks: [],
    });
  });

  test('a proxy on another machine is never asked for loopback, and a bad one is not quoted', () => {
    expect(
      load({ MAILSLOT_HTTP_PROXY: 'https://me:p%2Fw@proxy.test', MAILSLOT_NO_PROXY: '10.0.0.0/8' }).httpProxy,
    ).toEqual({
      secure: true,
      host: 'proxy.test',
      port: 443,
      credentials: 'me:p/w',
      directNetworks: ['10.0.0.0/8', '127.0.0.0/8', '::1/128'],
    });
    for (const bad of ['socks5://me:hunter2@proxy.test', 'me:hunter2@proxy.test', 'http://me:12/hunter2@proxy.test'])
      expect(() => load({ MAILSLOT_HTTP_PROXY: bad })).toThrow(/^MAILSLOT_HTTP_PROXY must be(?!.*hunter2)/);
  });

  test('an empty value is an unset one', () => {
    const blank = Object.fromEntries(SETTING_NAMES.map((name) => [name, ' ']));
    expect(load({ ...blank, MAILSLOT_DATA_DIR: dataDir })).toEqual(load());
  });

  test('spaces, letter case and short forms are understood', () => {
    const config = load({
      PORT: '8080\r',
      MAILSLOT_HOSTNAME: 'MX.Bücher.example.',
      MAILSLOT_TRUSTED_PROXIES: '10.0.0.0 / 8, 192.0.2.1 FD00::/8,::ffff:10.1.0.0/112,',
      MAILSLOT_SMTP_PROXY: 'TRUE',
      MAILSLOT_DNS_SERVERS: '127.0.0.1, 127.0.0.1:5353, ::1, [::1]:54',
      MAILSLOT_STORE: 'S3://mail/in/bound/',
      MAILSLOT_MAX_MESSAGE_MB: '0.5 MB',
      MAILSLOT_LOG_LEVEL: 'Warn',
    });
    expect(config).toMatchObject({
      url: 'http://127.0.0.1:8080',
      hostname: 'mx.xn--bcher-kva.example',
      trustedProxies: ['10.0.0.0/8', '192.0.2.1/32', 'fd00::/8', '10.1.0.0/16'],
      smtp: { proxyProtocol: true, maxMessageBytes: 512 * 1024 },
      dnsServers: ['127.0.0.1:53', '127.0.0.1:5353', '[::1]:53', '[::1]:54'],
      store: { kind: 's3', bucket: 'mail', prefix: 'in/bound' },
      logLevel: 'warn',
    });
  });

  test.each([
    ['PORT', '80a'],
    ['PORT', '65536'],
    ['PORT', '2525'],
    ['MAILSLOT_URL', 'mail.example.com'],
    ['MAILSLOT_URL', 'https://example.com/mail'],
    ['MAILSLOT_HOSTNAME', 'mx.example.com\nX-Injected: 1'],
    ['MAILSLOT_WEB_BIND', '0.0.0.0'],
    ['MAILSLOT_SMTP_BIND', '::'],
    ['MAILSLOT_TLS_CERT', '/no/such/file'],
    ['MAILSLOT_ALLOW_NETWORKS', '10/8'],
    ['MAILSLOT_ALLOW_NETWORKS', '10.0.0.0/33'],
    ['MAILSLOT_ALLOW_NETWORKS', '10.0.0.0/'],
    ['MAILSLOT_SMTP_PROXY', 'maybe'],
    ['MAILSLOT_SMTP_PROXY', 'true'],
    ['MAILSLOT_DNS_SERVERS', 'dns.example.com:53'],
    ['MAILSLOT_STORE', 'gs://bucket'],
    ['MAILSLOT_ADMIN_KEY', 'short'],
    ['MAILSLOT_MAX_MESSAGE_MB', '0'],
    ['MAILSLOT_RETENTION_DAYS', '0'],
    ['MAILSLOT_OIDC_CLIENT_ID', 'mailslot'],
    ['MAILSLOT_DATA_DIR', path.join(import.meta.filename, 'inside-a-file')],
  ])('%s=%j is refused in one line that names it', (name, value) => {
    expect(() => load({ [name]: value })).toThrow(new RegExp(`^.*\\b${name}\\b.*$`));
  });

  test('an outside database needs a shared store and secret', () => {
    expect(() => load({ DATABASE_URL: 'postgres://mailslot@/mail?host=/run/postgresql' })).toThrow(
      'MAILSLOT_STORE is required when DATABASE_URL is set.\nMAILSLOT_SECRET is required when DATABASE_URL is set.',
    );
  });

  test.each(['DATABASE_URL', 'REDIS_URL', 'MAILSLOT_SECRET', 'MAILSLOT_STORE'])('a bad %s is not repeated', (name) => {
    expect(() => load({ [name]: 'x://me:hunter2@host' })).toThrow(new RegExp(`^${name}(?!.*hunter2)`));
  });
});

describe('the data folder', () => {
  test('keeps one secret that only its owner can read', () => {
    expect(load().secret).toMatch(/^[0-9a-f]{64}$/);
    expect(load().secret).toBe(load().secret);
    expect(fs.statSync(path.join(dataDir, 'secret')).mode & 0o777).toBe(0o600);
  });

  test('leads to one database under any of its names', () => {
    fs.symlinkSync(dataDir, path.join(dataDir, 'link'));
    expect(load({ MAILSLOT_DATA_DIR: path.join(dataDir, 'link') }).databaseUrl).toBe(load().databaseUrl);
  });

  test('gets a short socket path however long its own is', () => {
    expect(privateDatabase(`/srv/${'é'.repeat(45)}`).socketFolder).toMatch(/^\/tmp\/mailslot-\w{16}$/);
  });
});

test.each([
  ['10.1.2.3', true],
  ['::ffff:10.1.2.3', true],
  ['::ffff:a01:203', true],
  ['FD00::1', true],
  ['11.0.0.1', false],
  ['::1', false],
  ['012.0.0.1', false],
  ['unknown', false],
])('%s in 10.0.0.0/8 or fd00::/8: %s', (address, expected) => {
  expect(inNetworks(address, ['10.0.0.0/8', 'fd00::/8'])).toBe(expected);
});
