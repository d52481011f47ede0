const DISCOVERY = '/.well-known/openid-configuration';

/** Providers' consoles show the issuer with or without a last slash, or the discovery address itself. */
export const discoveryUrl = (issuer: string) => issuer.replace(DISCOVERY, '').replace(/\/$/, '') + DISCOVERY;

/** Never `none`. The key of the HS family is the client's secret (OpenID Connect Core 1.0, section 10.1). */
export const ID_TOKEN_ALGORITHMS = [
  ...['RS', 'PS', 'ES', 'HS'].flatMap((family) => [256, 384, 512].map((bits) => `${family}${bits}`)),
  'EdDSA',
];

/** The `prompt` that lets someone pick another account. Google documents no `login`; many others lack `select_account`. */
export const otherAccountPrompt = (issuer: string) =>
  new URL(issuer).hostname === 'accounts.google.com' ? 'select_account' : 'login';
