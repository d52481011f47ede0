// Reads DATABASE_URL as libpq does, and so as psql does. The `pg` driver has its own ideas of TLS and the default host.
import fs from 'node:fs';
import pg from 'pg';
import { readEnvironment, type Environment } from '@/lib/infra/config/environment';
import { tlsChoices, type TlsChoices } from './database-tls';

export interface DatabaseTarget {
  /** What the driver needs, but for TLS. */
  driver: pg.ClientConfig;
  tls: TlsChoices;
  /** From `?schema=`, which is Prisma's and not libpq's. */
  schema?: string;
  /** Parameters by which libpq would choose or check a server, and that have no effect here. */
  ignored: string[];
}

const IGNORED = /^(dbname|hostaddr|service|passfile|target_session_attrs|require_auth|requirepeer|sslcrldir)$/;

/** Where builds of libpq look for a server when no host is given: Linux distributions' first, and then the default. */
const SOCKET_FOLDERS = ['/var/run/postgresql', '/tmp'];

export function readDatabaseUrl(url: string, environment: Environment = readEnvironment()): DatabaseTarget {
  const [, address = '', query = ''] = /^([^?]*)\??(.*)$/s.exec(url) ?? [];
  // To libpq a "+" is no space.
  const given = Object.fromEntries(new URLSearchParams(query.replaceAll('+', '%2B')));
  const parameter = (name: string) =>
    given[name] || environment[`PG${name.replace('_', '').toUpperCase()}`] || undefined;

  // What the driver finds in the URL overrides its other settings.
  const connectionString = `${address}?${query
    .split('&')
    .filter((pair) => !pair.startsWith('ssl'))
    .join('&')}`;
  const { host, port, password } = new pg.Client({ connectionString, ssl: false, sslnegotiation: 'postgres' });

  const hasHost = parameter('host') || !/^\w+:\/\/([^/]*@)?(:\d*)?(\/|$)/.test(address);
  // With a password, a URL without a host has always meant localhost here, where a socket may ask for something else.
  const socketFolder =
    hasHost || password ? undefined : SOCKET_FOLDERS.find((folder) => fs.existsSync(`${folder}/.s.PGSQL.${port}`));
  const isSocket = (socketFolder ?? host).startsWith('/');

  return {
    driver: {
      connectionString: socketFolder ? `${connectionString}&host=${socketFolder}` : connectionString,
      sslnegotiation: !isSocket && parameter('sslnegotiation') === 'direct' ? 'direct' : 'postgres',
      enableChannelBinding: parameter('channel_binding') === 'require',
    },
    tls: isSocket ? [false] : tlsChoices((name) => (name === 'ssl' ? given.ssl : parameter(name)), environment.HOME),
    schema: given.schema || undefined,
    ignored: Object.keys(given).filter((name) => IGNORED.test(name)),
  };
}
