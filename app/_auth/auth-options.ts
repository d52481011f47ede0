import type { AuthOptions } from 'next-auth';
import { cookies } from 'next/headers';
import { pathOn } from '@/lib/contracts/sign-in';
import { config } from '@/lib/infra/config';
import { log } from '@/lib/infra/log';
import { endLogin, type Login } from '@/lib/services/team/logins';
import { signInWithSso, type Refusal } from '@/lib/services/team/sign-in-with-sso';
import { cookieFor, loginSecret } from './login-cookie';
import { passwordProvider } from './password-provider';
import { rememberRefusedAddress } from './refused-address';
import { ssoProvider } from './sso-provider';

declare module 'next-auth' {
  interface User {
    login?: Login;
  }
}

const maxAge = 14 * 86_400;

function unavailable(err: unknown): Refusal {
  log().error({ err }, 'A sign-in could not be checked');
  return { problem: 'Unavailable' };
}

/** Gives the address of the sign-in page, which says why and still leads to the page that was asked for. */
async function refuse({ problem, email }: Refusal): Promise<string> {
  const { url } = config();
  log().warn({ problem, email }, 'Single sign-on was refused');
  await rememberRefusedAddress(email);
  const next = pathOn(url, (await cookies()).get(cookieFor('next').name)?.value);
  return `${url}/sign-in?${new URLSearchParams({ error: problem, next })}`;
}

export function authOptions(): AuthOptions {
  const { oidc, url } = config();
  return {
    secret: loginSecret(),
    providers: [passwordProvider(), ...(oidc ? [ssoProvider(oidc)] : [])],
    session: { strategy: 'jwt', maxAge },
    jwt: { maxAge },
    cookies: { sessionToken: cookieFor('login'), callbackUrl: cookieFor('next') },
    pages: { signIn: '/sign-in', signOut: '/sign-in', error: '/sign-in' },
    callbacks: {
      async signIn({ user, account, profile }) {
        if (account?.provider !== 'oidc') return true;
        const outcome = await signInWithSso(profile ?? {}).catch(unavailable);
        if ('problem' in outcome) return refuse(outcome);
        user.login = outcome;
        return true;
      },
      // The cookie holds no name and no role: both are read afresh for each request.
      jwt: ({ token, user }) => ({ login: user?.login ?? token.login }),
      redirect: ({ url: wanted }) => url + pathOn(url, wanted),
    },
    events: { signOut: ({ token }) => token?.login && endLogin(token.login) },
    logger: {
      // The rest of what next-auth passes may hold tokens.
      error: (code, cause) => log().warn({ code, err: 'error' in cause ? cause.error : cause }, 'A sign-in failed'),
      warn: (code) => log().warn({ code }, 'next-auth has a warning'),
    },
  };
}
