import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import Provider from 'oidc-provider';
import { freePort } from '@/tests/support';

const HOUR = 3600;

/** A real OpenID provider on loopback, where whoever `person` names is signed in without being asked. */
export async function startIdentityProvider(redirectUri: string, algorithm = 'RS256') {
  const port = await freePort();
  // Another site than Mailslot's 127.0.0.1, as a real provider is.
  const issuer = `http://localhost:${port}`;
  const client = { client_id: 'mailslot', client_secret: randomBytes(16).toString('hex') };
  const person = { email: '', email_verified: true };
  const keys = [
    generateKeyPairSync('rsa', { modulusLength: 2048 }),
    generateKeyPairSync('ec', { namedCurve: 'P-256' }),
    generateKeyPairSync('ed25519'),
  ];
  /** Why it has shown its own sign-in page, each time. */
  const askedFor: string[] = [];
  const provider = new Provider(issuer, {
    clients: [{ ...client, redirect_uris: [redirectUri], id_token_signed_response_alg: algorithm }],
    enabledJWA: { idTokenSigningAlgValues: ['RS256', algorithm] },
    claims: { email: ['email', 'email_verified', 'xms_edov'] },
    findAccount: (_context: unknown, sub: string) => ({ accountId: sub, claims: () => ({ sub, ...person }) }),
    // Its own sign-in page loads a font from outside.
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    jwks: { keys: keys.map(({ privateKey }) => privateKey.export({ format: 'jwk' })) },
    cookies: { keys: [randomBytes(16).toString('hex')] },
    ttl: { AccessToken: HOUR, Grant: HOUR, IdToken: HOUR, Interaction: HOUR, Session: HOUR },
  });

  const handle = provider.callback();
  const server = http.createServer(async (request, response) => {
    if (!request.url?.startsWith('/interaction/')) return handle(request, response);
    askedFor.push(...(await provider.interactionDetails(request, response)).prompt.reasons);
    const grant = new provider.Grant({ accountId: 'someone', clientId: client.client_id });
    grant.addOIDCScope('openid email');
    const result = { login: { accountId: 'someone' }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');

  return {
    person,
    askedFor,
    settings: {
      MAILSLOT_OIDC_ISSUER: `${issuer}/`,
      MAILSLOT_OIDC_CLIENT_ID: client.client_id,
      MAILSLOT_OIDC_CLIENT_SECRET: client.client_secret,
      MAILSLOT_OIDC_NAME: 'Example ID',
    },
    stop: () => server.close().closeAllConnections(),
  };
}
