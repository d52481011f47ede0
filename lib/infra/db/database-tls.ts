// libpq's TLS parameters (https://www.postgresql.org/docs/current/libpq-ssl.html), as options for Node.
import fs from 'node:fs';
import tls from 'node:tls';

type Choice = tls.ConnectionOptions | false;
/** How to connect, and how to try again if the server refuses that. False is without TLS. */
export type TlsChoices = [first: Choice, second?: Choice];

type Parameter = (name: string) => string | undefined;

const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];

/** Values of `?ssl=`. libpq knows only the first; the others are the `pg` driver's, and keep the meaning it gives them. */
const SSL_VALUES: Record<string, string> = {
  true: 'require',
  1: 'verify-full',
  0: 'disable',
  'no-verify': 'no-verify',
};

function modeOf(parameter: Parameter): string {
  const mustVerify = parameter('sslrootcert') === 'system' || parameter('sslnegotiation') === 'direct';
  const mode = parameter('sslmode') ?? SSL_VALUES[parameter('ssl') ?? ''] ?? (mustVerify ? 'verify-full' : 'prefer');
  if (mode === 'no-verify' || MODES.includes(mode)) return mode;
  throw new Error(`sslmode is "${mode}", and must be one of ${MODES.join(', ')}`);
}

export function tlsChoices(parameter: Parameter, home?: string): TlsChoices {
  const mode = modeOf(parameter);
  if (mode === 'disable') return [false];

  /** The file that a parameter names, or else the one in ~/.postgresql if there is one. */
  function read(name: string, usualName: string): string | undefined {
    const usual = `${home}/.postgresql/${usualName}`;
    const file = parameter(name) ?? (home && fs.existsSync(usual) ? usual : undefined);
    try {
      return file && fs.readFileSync(file, 'utf8');
    } catch (cause) {
      throw new Error(`the file of ${name} cannot be read (${(cause as Error).message})`, { cause });
    }
  }

  function serverChecks(): tls.ConnectionOptions {
    if (mode === 'no-verify') return { rejectUnauthorized: false };
    if (parameter('sslrootcert') === 'system') return {};
    const ca = read('sslrootcert', 'root.crt');
    // With no CA of its own libpq refuses to verify. Here the public ones serve, and so the name must be right too.
    if (!ca) return mode.startsWith('verify') ? {} : { rejectUnauthorized: false };
    const crl = read('sslcrl', 'root.crl');
    if (mode !== 'verify-full') return { ca, crl, checkServerIdentity: () => undefined };
    // A file in the home folder may be there for another server.
    return { ca: parameter('sslrootcert') ? ca : [ca, ...tls.getCACertificates()], crl };
  }

  const cert = read('sslcert', 'postgresql.crt');
  const identity = cert && { cert, key: read('sslkey', 'postgresql.key'), passphrase: parameter('sslpassword') };
  const secure = { ...serverChecks(), ...identity };
  if (mode === 'allow') return [false, secure];
  // Channel binding needs TLS.
  return mode === 'prefer' && parameter('channel_binding') !== 'require' ? [secure, false] : [secure];
}
