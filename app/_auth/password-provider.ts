import CredentialsProvider from 'next-auth/providers/credentials';
import { cookies } from 'next/headers';
import { credentials, throttledCode, type SignInProblem } from '@/lib/contracts/sign-in';
import { log } from '@/lib/infra/log';
import { signInWithPassword } from '@/lib/services/team/sign-in-with-password';
import { Throttled } from '@/lib/services/team/throttle';
import { cookieFor } from './login-cookie';

const YEAR_SECONDS = 365 * 86_400;

/** next-auth puts the message of whatever is thrown into the URL, so it must be a code and no more. */
function throwAsCode(err: unknown): never {
  if (err instanceof Throttled) throw new Error(throttledCode(err.minutes));
  log().error({ err }, 'A sign-in could not be checked');
  throw new Error('Unavailable' satisfies SignInProblem);
}

export const passwordProvider = () =>
  CredentialsProvider({
    id: 'password',
    credentials: { email: {}, password: {} },
    async authorize(form, { headers }) {
      const given = credentials.safeParse(form).data;
      if (!given) return null;
      const jar = await cookies();
      const { name, options } = cookieFor('browser');
      const clientIp = String(headers?.['x-mailslot-client-ip']);
      const browserMark = jar.get(name)?.value;
      const signedIn = await signInWithPassword({ ...given, clientIp, browserMark }).catch(throwAsCode);
      if (!signedIn) return null;
      jar.set(name, signedIn.browserMark, { ...options, maxAge: YEAR_SECONDS });
      return { id: signedIn.login.userId, login: signedIn.login };
    },
  });
