import { createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { keyFor } from '@/lib/infra/secrets';

/** Hex, so that a double click selects all of it and no chat program takes its end for punctuation. */
export const newToken = () => randomBytes(20).toString('hex');

/** A random token cannot be guessed, so a fast hash is enough to keep a copy of the database from holding it. */
export const hashToken = (token: string) => createHash('sha256').update(token).digest('hex');

/** Takes the same time wherever the two differ, and whatever their lengths. */
export const sameToken = (a: string, b: string) =>
  timingSafeEqual(Buffer.from(hashToken(a)), Buffer.from(hashToken(b)));

/** A digest that only this installation can compute. */
export const keyedDigest = (...parts: string[]) =>
  createHmac('sha256', keyFor('logins')).update(JSON.stringify(parts)).digest('hex');
