import { z } from 'zod';
import { config, type Config } from '@/lib/infra/config';
import { discoveryUrl, ID_TOKEN_ALGORITHMS } from '@/lib/services/team/identity-provider';
import { causeOf, ok, PATIENCE_MS, skipped, warning, type Finding } from './finding';

type Oidc = NonNullable<Config['oidc']>;

/** OpenID Connect Discovery 1.0, section 3. */
const discovery = z.object({
  token_endpoint: z.url(),
  id_token_signing_alg_values_supported: z.array(z.string()).default(['RS256']),
  token_endpoint_auth_methods_supported: z.array(z.string()).default(['client_secret_basic']),
});
type Discovery = z.infer<typeof discovery>;

const ask = (url: string, init?: RequestInit) =>
  fetch(url, { ...init, redirect: 'manual', signal: AbortSignal.timeout(PATIENCE_MS) });

async function discover(url: string): Promise<Discovery> {
  const answer = await ask(url);
  if (!answer.ok) throw new Error(`it answered ${answer.status}`);
  const found = discovery.safeParse(await answer.json().catch(() => undefined)).data;
  if (!found) throw new Error('its answer is not an OpenID configuration');
  return found;
}

/** A made-up code is refused in any case, but as `invalid_client` only if we are not known (RFC 6749, section 5.2). */
async function refusesClient({ clientId, clientSecret }: Oidc, provider: Discovery, redirectUri: string) {
  const methods = provider.token_endpoint_auth_methods_supported;
  const inBody = !methods.includes('client_secret_basic') && methods.includes('client_secret_post');
  const basic = btoa(`${encodeURIComponent(clientId)}:${encodeURIComponent(clientSecret)}`);
  const answer = await ask(provider.token_endpoint, {
    method: 'POST',
    headers: inBody ? {} : { authorization: `Basic ${basic}` },
    body: new URLSearchParams({
      grant_type: 'authorization_code',
      code: 'mailslot-doctor',
      redirect_uri: redirectUri,
      ...(inBody && { client_id: clientId, client_secret: clientSecret }),
    }),
  });
  return answer.status === 401 || /"invalid_client"/.test(await answer.text());
}

async function checkProvider(oidc: Oidc): Promise<Finding[]> {
  const provider = await discover(discoveryUrl(oidc.issuer));
  const algorithms = provider.id_token_signing_alg_values_supported;
  if (!algorithms.some((name) => ID_TOKEN_ALGORITHMS.includes(name))) {
    const message = `The provider signs ID tokens only with ${algorithms.join(', ')}, which Mailslot refuses.`;
    return [warning(message, 'Give it an RS256 or ES256 signing key.')];
  }
  const redirectUri = `${config().url}/api/auth/callback/oidc`;
  if (await refusesClient(oidc, provider, redirectUri)) {
    const fix = 'Correct MAILSLOT_OIDC_CLIENT_ID and MAILSLOT_OIDC_CLIENT_SECRET, or renew a secret that has expired.';
    return [warning("The provider refuses the client's id or secret.", fix)];
  }
  return [
    ok(`The provider answers. It must allow the redirect URI ${redirectUri}.`),
    skipped('Only a sign-in shows whether it marks addresses as verified. By default, authentik and Entra ID do not.'),
  ];
}

/** Single sign-on. Its faults are warnings, since they hold up no mail. */
export async function checkSignOn(): Promise<Finding[]> {
  const { oidc } = config();
  if (!oidc) return [];
  return checkProvider(oidc).catch((error: Error) => [
    warning(
      `The provider at ${new URL(oidc.issuer).host} cannot be used: ${causeOf(error.cause ?? error)}.`,
      'Correct MAILSLOT_OIDC_ISSUER, or see that this machine reaches it and trusts its certificate.',
    ),
  ]);
}
