import { z } from 'zod';
import { emailAddress, givenPassword } from './team';

export const credentials = z.object({ email: emailAddress, password: givenPassword });
export type Credentials = z.infer<typeof credentials>;

/** next-auth reports a problem as a code in a URL. Anyone can write that URL, so the page shows our words, not its text. */
const PROBLEMS = {
  CredentialsSignin: 'The email address or the password is wrong.',
  Callback: 'The identity provider did not sign you in: it was cancelled there, or you have no access to Mailslot.',
  OAuthCallback:
    'The identity provider’s answer could not be used. Try again; if it fails again, the server’s log has the cause.',
  OAuthSignin: 'The identity provider could not be reached. The server’s log has the details.',
  Unavailable: 'Signing in did not work. Try again; if it fails again, the server’s log has the cause.',
};

/** The provider knows the person, but that account cannot come in. */
const REFUSALS = {
  NoEmail: () => 'Your identity provider sent no email address. An admin must let it send the “email” claim.',
  NoVerifiedClaim: (address: string) =>
    `Your identity provider did not say whether ${address} is verified. An admin must let it send “email_verified”, or in Microsoft Entra ID “xms_edov”.`,
  EmailNotVerified: (address: string) =>
    `Your identity provider says that ${address} is not verified. Verify it there. If it says so of everyone, as authentik does by default, an admin must let it send “email_verified” as true.`,
  NotOnTeam: (address: string) => `You signed in with ${address}, which is not on this team. Ask an admin to add it.`,
};
export type SignInProblem = keyof typeof PROBLEMS | keyof typeof REFUSALS;

export const isRefusal = (code: string): code is keyof typeof REFUSALS => Object.hasOwn(REFUSALS, code);

export const throttledCode = (minutes: number) => `Throttled${minutes}`;

export const throttledMessage = (minutes: number) =>
  `Too many wrong passwords. Try again in ${minutes === 1 ? 'a minute' : `${minutes} minutes`}.`;

export function explainSignInProblem(code: string, address = 'your email address'): string {
  if (isRefusal(code)) return REFUSALS[code](address);
  const minutes = /^Throttled(\d{1,2})$/.exec(code)?.[1];
  if (minutes) return throttledMessage(Number(minutes));
  return PROBLEMS[Object.hasOwn(PROBLEMS, code) ? (code as keyof typeof PROBLEMS) : 'Unavailable'];
}

const SOME_ORIGIN = 'http://mailslot.invalid';

/** Where to go after signing in: a path on this site, read as a browser would read it, or else the overview. */
export function safePath(next: unknown): string {
  if (typeof next !== 'string' || !next.startsWith('/') || !URL.canParse(next, SOME_ORIGIN)) return '/';
  const { origin, pathname, search, hash } = new URL(next, SOME_ORIGIN);
  // "/.//host" stays on this origin, but leaves a path that would not.
  return origin === SOME_ORIGIN && !pathname.startsWith('//') ? pathname + search + hash : '/';
}

/** As `safePath`, for next-auth's addresses, which may start with our origin. */
export const pathOn = (origin: string, url = '') => safePath(url.startsWith(origin) ? url.slice(origin.length) : url);

export const signInPath = (next: string) => (next === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next })}`);
