import { signIn } from 'next-auth/react';
import { ApiError } from '@/lib/contracts/errors';
import { explainSignInProblem, type Credentials } from '@/lib/contracts/sign-in';

/** Keeps a form busy while the browser leaves, so that it cannot be sent twice. */
export function leaveFor(url: string): Promise<never> {
  window.location.replace(url);
  return new Promise(() => undefined);
}

/** Follows no redirect of next-auth's, which would move a browser on "localhost" to 127.0.0.1, away from its cookie. */
export async function signInWith({ email, password }: Credentials): Promise<void> {
  const result = await signIn('password', { email, password, redirect: false, callbackUrl: '/' });
  if (!result?.ok || result.error) throw new ApiError('unauthorized', explainSignInProblem(result?.error ?? ''));
}

/** For a password that has just been set: if it cannot be used at once, the sign-in page is the way on. */
export const enterWith = (credentials: Credentials) =>
  signInWith(credentials).then(
    () => leaveFor('/'),
    () => leaveFor('/sign-in'),
  );
