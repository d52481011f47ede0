import { createHmac } from 'node:crypto';
import { request } from '@playwright/test';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startIdentityProvider } from '@/tests/e2e/support/identity-provider';
import { freePort, startMailslot, startReceiver, type Mailslot } from '@/tests/support';
import { diagnose } from '@/tests/support/doctor';

let mailslot: Mailslot;
beforeAll(async () => {
  mailslot = await startMailslot();
  await mailslot.api('POST', '/v1/users', { email: 'ada@example.com', role: 'admin' });
});
afterAll(() => mailslot.stop());

async function providerWith(algorithm?: string) {
  const provider = await startIdentityProvider(`${mailslot.url}/api/auth/callback/oidc`, algorithm);
  onTestFinished(provider.stop);
  provider.person.email = 'ada@example.com';
  return provider;
}

/** Follows the whole exchange, and gives the address at which it ends. */
async function signIn(): Promise<string> {
  const browser = await request.newContext({ baseURL: mailslot.url });
  onTestFinished(() => browser.dispose());
  const { csrfToken } = await (await browser.get('/api/auth/csrf')).json();
  return (await browser.post('/api/auth/signin/oidc', { form: { csrfToken, callbackUrl: '/routes' } })).url();
}

test.each(['RS256', 'PS256', 'ES256', 'EdDSA', 'HS256'])('an ID token may be signed with %s', async (algorithm) => {
  await mailslot.restart((await providerWith(algorithm)).settings);
  expect(await signIn()).toBe(`${mailslot.url}/routes`);
});

test.each([
  ['none', ['none', 'RS256'], false],
  ['HS256', ['RS256'], true],
  ['HS256', ['HS256'], false],
])('a token with alg %s is refused where %j is offered (right key: %s)', async (alg, offered, rightKey) => {
  let nonce: string | null;
  const provider = await startReceiver(({ path }) => {
    const { pathname, searchParams } = new URL(path, issuer);
    const json = (body: object) => ({ headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });
    if (pathname === '/authorize') {
      nonce = searchParams.get('nonce');
      const location = `${searchParams.get('redirect_uri')}?code=x&state=${searchParams.get('state')}`;
      return { status: 302, headers: { location } };
    }
    const endpoints = { authorization_endpoint: `${issuer}/authorize`, token_endpoint: `${issuer}/token` };
    if (pathname !== '/token') return json({ issuer, ...endpoints, id_token_signing_alg_values_supported: offered });
    const iat = Math.floor(Date.now() / 1000);
    const claims = { iss: issuer, aud: 'mailslot', sub: 'a', iat, exp: iat + 600, nonce };
    const signed = [{ alg }, { ...claims, email: 'ada@example.com', email_verified: true }]
      .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
      .join('.');
    const signature = createHmac('sha256', rightKey ? 'secret' : 'other')
      .update(signed)
      .digest('base64url');
    return json({ access_token: 'x', token_type: 'Bearer', id_token: `${signed}.${alg === 'none' ? '' : signature}` });
  });
  onTestFinished(provider.stop);
  const issuer: string = new URL(provider.url).origin;
  await mailslot.restart({
    MAILSLOT_OIDC_ISSUER: issuer,
    MAILSLOT_OIDC_CLIENT_ID: 'mailslot',
    MAILSLOT_OIDC_CLIENT_SECRET: 'secret',
  });
  expect(await signIn()).toContain('error=OAuthCallback');
  await mailslot.supervisor().printed(/unexpected JWT alg|failed to validate JWT signature/, 5);
});

test('doctor names a wrong issuer and a wrong secret', async () => {
  const { settings } = await providerWith();
  const says = (changes = {}) => diagnose(mailslot, 'Sign-on', { ...settings, ...changes });
  expect(await says()).toMatch(/^ok: The provider answers/);
  expect(await says({ MAILSLOT_OIDC_CLIENT_SECRET: 'old' })).toContain("refuses the client's id or secret");
  expect(await says({ MAILSLOT_OIDC_ISSUER: `${settings.MAILSLOT_OIDC_ISSUER}realm` })).toContain('it answered 404');
  expect(await says({ MAILSLOT_OIDC_ISSUER: `http://127.0.0.1:${await freePort()}` })).toContain('ECONNREFUSED');
});
