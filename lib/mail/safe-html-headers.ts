/**
 * The second guard of a page from `safeHtml`: whatever got past the sanitiser,
 * the browser runs nothing and loads nothing. It is also what stops
 * the addresses in CSS that are not written as a plain `url()`, such as `@import` and escaped ones.
 */
export function safeHtmlHeaders(remoteImages: boolean): Record<string, string> {
  const policy = [
    "default-src 'none'",
    "style-src 'unsafe-inline'",
    `img-src data:${remoteImages ? ' https: http:' : ''}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'self'",
    'sandbox allow-popups allow-popups-to-escape-sandbox',
  ];
  return {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': policy.join('; '),
    'cache-control': 'private, no-store',
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
    'x-dns-prefetch-control': 'off',
  };
}
