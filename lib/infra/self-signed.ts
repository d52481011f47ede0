import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { createRequire } from 'node:module';

/** A new key and a certificate for it, both in one PEM text. */
export function selfSignedPem(hostname: string, notAfter: Date): string {
  // Loaded only here, since an installation needs it once in its life.
  const forge: typeof import('node-forge') = createRequire(import.meta.url)('node-forge');
  const pair = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const keyPem = String(pair.privateKey.export({ type: 'pkcs8', format: 'pem' }));
  const key = forge.pki.privateKeyFromPem(keyPem);
  const name = [{ name: 'commonName', value: hostname }];

  const certificate = forge.pki.createCertificate();
  certificate.publicKey = forge.pki.setRsaPublicKey(key.n, key.e);
  // RFC 5280 section 4.1.2.2: a serial number is positive.
  certificate.serialNumber = `01${randomBytes(15).toString('hex')}`;
  certificate.validity.notBefore = new Date(Math.min(Date.now(), notAfter.getTime()) - 86_400_000);
  certificate.validity.notAfter = notAfter;
  certificate.setSubject(name);
  certificate.setIssuer(name);
  certificate.setExtensions([{ name: 'subjectAltName', altNames: [{ type: 2, value: hostname }] }]);
  certificate.sign(key, forge.md.sha256.create());
  return keyPem + forge.pki.certificateToPem(certificate);
}
