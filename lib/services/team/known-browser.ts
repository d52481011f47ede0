import { keyedDigest, newToken, sameToken } from './tokens';

// OWASP's "device cookie": a browser that has signed in to an account gets tries that no stranger can use up.

/** An account under its present password. Whoever knew an earlier one is a stranger again. */
export type Account = [email: string, passwordHash: string];

const markOf = (account: Account, nonce: string) => `${nonce}.${keyedDigest('browser', ...account, nonce)}`;

export const newBrowserMark = (account: Account) => markOf(account, newToken());

export const isBrowserMarkFor = (account: Account, mark: string) =>
  sameToken(mark, markOf(account, mark.split('.')[0]!));
