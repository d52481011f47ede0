import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';

/** The API and the signed links set policies of their own: an email's HTML, for one, is meant to be framed. */
const HAS_OWN_POLICY = /^\/(v1|links)\//;

const policy = (nonce: string, dev: boolean) =>
  [
    "default-src 'self'",
    // Not 'self', since attachments come from this origin too. React's development build uses eval.
    `script-src 'nonce-${nonce}' 'strict-dynamic'${dev ? " 'unsafe-eval'" : ''}`,
    // A nonce cannot cover the style attributes by which menus and charts are placed.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');

/** Lets a page run only its own scripts. Next's proxy.ts could do this too, but it cuts request bodies at 10 MB. */
export function setContentSecurityPolicy(
  { url = '', headers }: IncomingMessage,
  response: ServerResponse,
  dev: boolean,
) {
  if (HAS_OWN_POLICY.test(url)) return;
  const nonce = randomBytes(16).toString('base64');
  // Next finds the nonce for its scripts in the request's copy of the policy, and the layout in a header of ours.
  headers['content-security-policy'] = policy(nonce, dev);
  headers['x-mailslot-nonce'] = nonce;
  response.setHeader('Content-Security-Policy', headers['content-security-policy']);
}
