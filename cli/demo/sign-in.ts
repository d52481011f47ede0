import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Credentials {
  email: string;
  password: string;
}

/** The Cookie header that answers these Set-Cookie lines. */
export const cookieHeader = (lines: string[]) => lines.map((line) => line.split(';')[0]).join('; ');

/** Signs in as the dashboard's form does, and gives the Set-Cookie lines. */
export async function signIn(url: string, credentials: Credentials): Promise<string[]> {
  const form = await fetch(`${url}/api/auth/csrf`);
  const { csrfToken } = (await form.json()) as { csrfToken: string };
  const answer = await fetch(`${url}/api/auth/callback/password`, {
    method: 'POST',
    redirect: 'manual',
    headers: { cookie: cookieHeader(form.headers.getSetCookie()) },
    body: new URLSearchParams({ csrfToken, json: 'true', ...credentials }),
  });
  return answer.headers.getSetCookie();
}

/**
 * A link that signs its visitor in. Cookies are shared between the ports of a host (RFC 6265 section 8.5), so the demo
 * hands them over from a port of its own, and the dashboard needs no way in besides the password.
 */
export async function serveSignInLink(url: string, credentials: Credentials): Promise<string> {
  const path = `/${randomBytes(12).toString('base64url')}`;
  const server = http.createServer(async (request, response) => {
    if (request.url !== path) return void response.writeHead(404).end();
    const cookies = await signIn(url, credentials).catch(() => []);
    response.writeHead(303, { location: url, 'set-cookie': cookies, 'cache-control': 'no-store' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`;
}
