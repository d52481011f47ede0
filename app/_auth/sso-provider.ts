import type { Profile } from 'next-auth';
import type { OAuthConfig } from 'next-auth/providers/oauth';
import type { Config } from '@/lib/infra/config';
import { discoveryUrl } from '@/lib/services/team/identity-provider';
import { verifiedClaim } from '@/lib/services/team/sign-in-with-sso';
import { exchangeCode } from './exchange-code';

export const ssoProvider = ({ issuer, name, clientId, clientSecret }: NonNullable<Config['oidc']>) =>
  ({
    id: 'oidc',
    type: 'oauth',
    name,
    clientId,
    clientSecret,
    wellKnown: discoveryUrl(issuer),
    authorization: { params: { scope: 'openid email' } },
    checks: ['pkce', 'state', 'nonce'],
    idToken: true,
    httpOptions: { timeout: 10_000 },
    token: { request: exchangeCode },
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
