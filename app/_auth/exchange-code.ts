import type { TokenEndpointHandler } from 'next-auth/providers/oauth';
import { ID_TOKEN_ALGORITHMS } from '@/lib/services/team/identity-provider';

type Context = Parameters<NonNullable<TokenEndpointHandler['request']>>[0];
type Client = Context['client'];

/** What an ID token says that it is signed with, if both sides offer that. Otherwise the default, which then refuses it. */
function algorithmOf(idToken: string, offered: unknown): string {
  const header: { alg?: string } = JSON.parse(Buffer.from(idToken.split('.', 1)[0] ?? '', 'base64url').toString());
  return ID_TOKEN_ALGORITHMS.find((name) => name === header.alg && [offered].flat().includes(name)) ?? 'RS256';
}

/**
 * Trades the code for tokens, with all of openid-client's checks. That library wants to be told one algorithm
 * beforehand, but which of a provider's is used for us is set in its console, and shows only in the token.
 */
export async function exchangeCode({ client, provider, params, checks }: Context) {
  let algorithm = 'RS256';
  class AnyAlgorithm extends (client.issuer.Client as new (metadata: Client['metadata']) => Client) {
    get id_token_signed_response_alg() {
      return algorithm;
    }
    override async grant(...request: Parameters<Client['grant']>) {
      const tokens = await super.grant(...request);
      const offered = client.issuer.metadata.id_token_signing_alg_values_supported;
      if (tokens.id_token) algorithm = algorithmOf(tokens.id_token, offered);
      return tokens;
    }
  }
  const ours = new AnyAlgorithm(client.metadata);
  // Options, such as next-auth's tolerance for clocks that differ, are kept under symbols.
  for (const option of Object.getOwnPropertySymbols(client)) Reflect.set(ours, option, Reflect.get(client, option));
  return { tokens: await ours.callback(provider.callbackUrl, params, checks) };
}
