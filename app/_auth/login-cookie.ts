import { decode } from 'next-auth/jwt';
import { NextRequest } from 'next/server';
import type { Viewer } from '@/lib/contracts/team';
import { config } from '@/lib/infra/config';
import { keyFor } from '@/lib/infra/secrets';
import { findViewer, type Login } from '@/lib/services/team/logins';

declare module 'next-auth/jwt' {
  interface JWT {
    login?: Login;
  }
}

export const loginSecret = () => keyFor('logins').toString('hex');

/** Over HTTPS, `__Host-` keeps sibling subdomains from setting it. Browsers share cookies among ports, hence the port. */
export function cookieFor(purpose: 'login' | 'browser' | 'next' | 'refused') {
  const { protocol, port } = new URL(config().url);
  const secure = protocol === 'https:';
  return {
    name: `${secure ? '__Host-' : ''}mailslot${port}.${purpose}`,
    options: { httpOnly: true, sameSite: 'lax', path: '/', secure } as const,
  };
}

export async function viewerFromCookie(headers: Pick<Headers, 'get'>): Promise<Viewer | undefined> {
  const { cookies } = new NextRequest(config().url, { headers: { cookie: headers.get('cookie') ?? '' } });
  const token = cookies.get(cookieFor('login').name)?.value;
  const claims = await decode({ token, secret: loginSecret() }).catch(() => null);
  return claims?.login && findViewer(claims.login);
}
