import type { Profile } from 'next-auth';
import type { OAuthConfig } from 'next-auth/providers/oauth';
import type { Config } from '@/lib/infra/config';
import { verifiedClaim } from '@/lib/services/team/sign-in-with-sso';

const DISCOVERY = '/.well-known/openid-configuration';

export const ssoProvider = ({ issuer, name, clientId, clientSecret }: NonNullable<Config['oidc']>) =>
  ({
    id: 'oidc',
    type: 'oauth',
    name,
    clientId,
    clientSecret,
    // Providers' consoles show the issuer with or without a last slash, or the discovery address itself.
    wellKnown: issuer.replace(DISCOVERY, '').replace(/\/$/, '') + DISCOVERY,
    authorization: { params: { scope: 'openid email' } },
    checks: ['pkce', 'state', 'nonce'],
    idToken: true,
    httpOptions: { timeout: 10_000 },
    userinfo: {
      // A provider may keep the address out of the ID token (OpenID Connect Core 1.0, section 5.4).
      request({ client, tokens }) {
        const tokenSet = tokens as Exclude<Parameters<typeof client.userinfo>[0], string>;
        const claims = tokenSet.claims();
        return claims.email && verifiedClaim(claims) !== undefined ? claims : client.userinfo(tokenSet);
      },
    },
    profile: ({ sub }) => ({ id: String(sub) }),
  }) satisfies OAuthConfig<Profile>;
