import { keyedDigest, newToken, sameToken } from './tokens';

// OWASP's "device cookie": a browser that has signed in to an account gets tries that no stranger can use up.

const markOf = (email: string, nonce: string) => `${nonce}.${keyedDigest('browser', email, nonce)}`;

export const newBrowserMark = (email: string) => markOf(email, newToken());

export const isBrowserMarkFor = (email: string, mark: string) => sameToken(mark, markOf(email, mark.split('.')[0]!));
