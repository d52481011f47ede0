import { z } from 'zod';
import { emailAddress, givenPassword } from './team';

export const credentials = z.object({ email: emailAddress, password: givenPassword });
export type Credentials = z.infer<typeof credentials>;

/** next-auth reports a problem as a code in a URL. Anyone can write that URL, so the page shows our words, not its text. */
const PROBLEMS = {
  CredentialsSignin: 'The email address or the password is wrong.',
  EmailNotVerified: 'Your identity provider did not vouch for your email address. Verify it there, then try again.',
  NotOnTeam: 'Your email address is not on this team. Ask an admin to add it.',
  OAuthSignin: 'The identity provider could not be reached. The server’s log has the details.',
  Unavailable: 'Signing in did not work. Try again; if it fails again, the server’s log has the cause.',
};
export type SignInProblem = keyof typeof PROBLEMS;

export const throttledCode = (minutes: number) => `Throttled${minutes}`;

export const throttledMessage = (minutes: number) =>
  `Too many wrong passwords. Try again in ${minutes === 1 ? 'a minute' : `${minutes} minutes`}.`;

export function explainSignInProblem(code: string): string {
  const minutes = /^Throttled(\d{1,2})$/.exec(code)?.[1];
  if (minutes) return throttledMessage(Number(minutes));
  return PROBLEMS[Object.hasOwn(PROBLEMS, code) ? (code as SignInProblem) : 'Unavailable'];
}

const SOME_ORIGIN = 'http://mailslot.invalid';

/** Where to go after signing in: a path on this site, read as a browser would read it, or else the overview. */
export function safePath(next: unknown): string {
  if (typeof next !== 'string' || !next.startsWith('/') || !URL.canParse(next, SOME_ORIGIN)) return '/';
  const { origin, pathname, search, hash } = new URL(next, SOME_ORIGIN);
  // "/.//host" stays on this origin, but leaves a path that would not.
  return origin === SOME_ORIGIN && !pathname.startsWith('//') ? pathname + search + hash : '/';
}

export const signInPath = (next: string) => (next === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next })}`);
