import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import forge from 'node-forge';
import { asSeenByPostgres, claimCluster, spawnProgram } from '@/cli/postgres/cluster';
import { createIfMissing } from '@/cli/postgres/create';
import { freePort, until } from '@/tests/support';
import { runSql } from '@/tests/support/database';
import { removeFolder, temporaryFolder } from '@/tests/support/processes';

export type PostgresServer = Awaited<ReturnType<typeof startPostgres>>;
type Identity = { cert: string; key: string };

/** A certificate for a name or an IP address. Without an issuer, it is a CA's. */
export function certify(name: string, issuer?: Identity): Identity {
  const { pki } = forge;
  const pair = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const key = String(pair.privateKey.export({ type: 'pkcs1', format: 'pem' }));
  const { n, e } = pki.privateKeyFromPem(key);
  const certificate = pki.createCertificate();
  certificate.publicKey = pki.setRsaPublicKey(n, e);
  certificate.serialNumber = '01';
  certificate.validity.notBefore = new Date(Date.now() - 86_400_000);
  certificate.validity.notAfter = new Date(Date.now() + 86_400_000);
  certificate.setSubject([{ name: 'commonName', value: name }]);
  certificate.setIssuer((issuer ? pki.certificateFromPem(issuer.cert) : certificate).subject.attributes);
  const addresses = /^[\d.]+$/.test(name) ? [{ name: 'subjectAltName', altNames: [{ type: 7, ip: name }] }] : [];
  certificate.setExtensions([{ name: 'basicConstraints', cA: !issuer }, ...addresses]);
  certificate.sign(pki.privateKeyFromPem(issuer?.key ?? key), forge.md.sha256.create());
  return { cert: pki.certificateToPem(certificate), key };
}

/** A role's name says how it may connect. Any other needs TLS and a password, as at most providers. */
const ACCESS = `
  local all all trust
  host all either 127.0.0.0/8 scram-sha-256
  hostnossl all plain_only 127.0.0.0/8 scram-sha-256
  hostssl all plain_only 127.0.0.0/8 reject
  hostssl all by_certificate 127.0.0.0/8 cert
  hostssl all all 127.0.0.0/8 scram-sha-256`;

/** A PostgreSQL on 127.0.0.1 and 127.0.0.2. Given a CA, it offers TLS with a certificate for the first. */
export async function startPostgres(ca?: Identity) {
  const folder = temporaryFolder();
  const cluster = await claimCluster(folder);
  await createIfMissing(cluster);
  const own = ca && certify('127.0.0.1', ca);
  const files = { 'pg_hba.conf': ACCESS, 'server.crt': own?.cert, 'server.key': own?.key, 'ca.crt': ca?.cert };
  for (const [name, text = ''] of Object.entries(files)) {
    const file = path.join(cluster.dataFolder, name);
    fs.writeFileSync(file, text, { mode: 0o600 });
    if (cluster.account) fs.chownSync(file, cluster.account.uid, cluster.account.gid);
  }

  const port = await freePort();
  const settings = [
    ...[`port=${port}`, 'listen_addresses=127.0.0.1,127.0.0.2', `ssl=${Boolean(ca)}`, 'ssl_ca_file=ca.crt'],
    // Where a URL without a host looks for it.
    ...['unix_socket_directories=/tmp', 'unix_socket_permissions=0700'],
  ];
  const data = asSeenByPostgres(cluster, cluster.dataFolder);
  const child = spawnProgram(cluster, 'postgres', ['-D', data, ...settings.flatMap((setting) => ['-c', setting])]);
  child.stderr!.resume();
  const ended = once(child, 'exit');

  /** As the superuser. */
  const sql = <Row = any>(text: string, database = 'postgres') =>
    runSql<Row>(`postgresql://${cluster.user}@localhost:${port}/${database}?host=/tmp`, text);
  await until('PostgreSQL', () => sql('SELECT').catch(() => false));
  return {
    port,
    sql,
    psql: path.join(fs.realpathSync(path.join(cluster.binFolder, 'postgres')), '../psql'),
    /** Every role has the password "secret". */
    url: (role: string, rest = 'postgres', host = '127.0.0.1') => `postgresql://${role}:secret@${host}:${port}/${rest}`,
    addRole: (role: string) => sql(`CREATE ROLE ${role} LOGIN PASSWORD 'secret'`),
    async stop() {
      child.kill('SIGINT');
      await ended;
      removeFolder(folder);
    },
  };
}
