import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';

// One of the equally strong settings of OWASP's Password Storage Cheat Sheet; it takes 32 MB.
const COST = [2 ** 15, 8, 3];
const SALT_BYTES = 16;
const KEY_BYTES = 32;

const format = (salt: Buffer, key: Buffer) => ['scrypt', ...COST, salt.toString('hex'), key.toString('hex')].join(':');

const MATCHES_NOTHING = format(randomBytes(SALT_BYTES), randomBytes(KEY_BYTES));

function derive(password: string, salt: Buffer, [N, r, p]: number[]): Promise<Buffer> {
  // Keyboards differ in how they compose an accented letter (NIST SP 800-63B, 5.1.1.2).
  const typed = password.normalize('NFKC');
  return new Promise((resolve, reject) =>
    scrypt(typed, salt, KEY_BYTES, { N, r, p, maxmem: 2 ** 28 }, (error, key) =>
      error ? reject(error) : resolve(key),
    ),
  );
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(SALT_BYTES);
  return format(salt, await derive(password, salt, COST));
}

/** Without a hash it does the same work, so that the time does not tell who has an account. */
export async function verifyPassword(password: string, hash: string | null | undefined): Promise<boolean> {
  const [, N, r, p, salt = '', key = ''] = (hash ?? MATCHES_NOTHING).split(':');
  const derived = await derive(password, Buffer.from(salt, 'hex'), [N, r, p].map(Number));
  return timingSafeEqual(derived, Buffer.from(key, 'hex'));
}
