import { decode, encode } from 'next-auth/jwt';
import { cookies } from 'next/headers';
import { cookieFor, loginSecret } from './login-cookie';

const maxAge = 600;
const key = () => ({ secret: loginSecret(), salt: 'refused address' });

/** For the sign-in page to name. It travels in a sealed cookie, since anyone can write a URL, and proxies log it. */
export async function rememberRefusedAddress(email?: string): Promise<void> {
  const { name, options } = cookieFor('refused');
  (await cookies()).set(name, await encode({ ...key(), token: { email }, maxAge }), { ...options, maxAge });
}

export async function refusedAddress(): Promise<string | undefined> {
  const token = (await cookies()).get(cookieFor('refused').name)?.value;
  return (await decode({ ...key(), token }).catch(() => null))?.email ?? undefined;
}
