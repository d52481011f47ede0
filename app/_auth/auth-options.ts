import type { AuthOptions } from 'next-auth';
import { safePath } from '@/lib/contracts/sign-in';
import { config } from '@/lib/infra/config';
import { log } from '@/lib/infra/log';
import { endLogin, type Login } from '@/lib/services/team/logins';
import { signInWithSso } from '@/lib/services/team/sign-in-with-sso';
import { cookieFor, loginSecret } from './login-cookie';
import { passwordProvider, throwAsCode } from './password-provider';
import { ssoProvider } from './sso-provider';

declare module 'next-auth' {
  interface User {
    login?: Login;
  }
}

const maxAge = 14 * 86_400;

export function authOptions(): AuthOptions {
  const { oidc, url } = config();
  return {
    secret: loginSecret(),
    providers: [passwordProvider(), ...(oidc ? [ssoProvider(oidc)] : [])],
    session: { strategy: 'jwt', maxAge },
    jwt: { maxAge },
    cookies: { sessionToken: cookieFor('login') },
    pages: { signIn: '/sign-in', signOut: '/sign-in', error: '/sign-in' },
    callbacks: {
      async signIn({ user, account, profile }) {
        if (account?.provider !== 'oidc') return true;
        const outcome = await signInWithSso(profile ?? {}).catch(throwAsCode);
        if (typeof outcome === 'string') return `${url}/sign-in?error=${outcome}`;
        user.login = outcome;
        return true;
      },
      // The cookie holds no name and no role: both are read afresh for each request.
      jwt: ({ token, user }) => ({ login: user?.login ?? token.login }),
      redirect: ({ url: wanted }) => url + safePath(wanted.startsWith(url) ? wanted.slice(url.length) : wanted),
    },
    events: { signOut: ({ token }) => token?.login && endLogin(token.login) },
    logger: {
      // The rest of what next-auth passes may hold tokens.
      error: (code, cause) => log().warn({ code, err: 'error' in cause ? cause.error : cause }, 'A sign-in failed'),
      warn: (code) => log().warn({ code }, 'next-auth has a warning'),
    },
  };
}
