import { db } from '@/lib/infra/db';
import { subscriberOf } from '@/lib/infra/subscriber';
import { isBrowserMarkFor, newBrowserMark, type Account } from './known-browser';
import { startLogin, type Login } from './logins';
import { verifyPassword } from './passwords';
import { throttled, type Budget } from './throttle';

interface SignInAttempt {
  email: string;
  password: string;
  clientIp: string;
  browserMark?: string;
}

function budgetsFor(account: Account, { clientIp, browserMark }: SignInAttempt): Budget[] {
  if (browserMark && isBrowserMarkFor(account, browserMark)) return [['knownBrowser', ...account]];
  const address = subscriberOf(clientIp);
  return [
    ['address', address],
    ['accountAtAddress', address, ...account],
    ['account', ...account],
  ];
}

/** An address without an account gets the same answer as a wrong password, after the same work. */
export async function signInWithPassword(
  attempt: SignInAttempt,
): Promise<{ login: Login; browserMark: string } | undefined> {
  const user = await db().user.findUnique({ where: { email: attempt.email } });
  // Guesses at an old password do not count against the new one, so a reset also ends a lock-out.
  const account: Account = [attempt.email, user?.passwordHash ?? ''];
  const isRight = await throttled(budgetsFor(account, attempt), () =>
    verifyPassword(attempt.password, user?.passwordHash),
  );
  const login = user && isRight ? await startLogin(user) : undefined;
  return login && { login, browserMark: newBrowserMark(account) };
}
