import type { WebhookPayload } from '@/lib/contracts/payload';
import { readSignatures, SIGNATURE_HEADER, signedPrefix } from './scheme';

/** The body exactly as it arrived. Only the JSON formats survive being read as a string. */
export type WebhookBody = string | Uint8Array | ArrayBuffer;

/** Fetch's `Headers`, or a plain object such as Node's `request.headers`, with names in any letter case. */
export type WebhookHeaders = { get(name: string): string | null } | Record<string, string | string[] | undefined>;

/** The webhook's secret, or several of which any one may match. */
export type WebhookSecret = string | readonly string[];

export interface VerifyOptions {
  /** How far the signature's time may be from this machine's clock. By default 300. */
  toleranceSeconds?: number;
}

/** The request cannot be shown to come from Mailslot. A mistake in the call itself is a `TypeError`. */
export class WebhookVerificationError extends Error {
  override readonly name = 'WebhookVerificationError';
  readonly code: 'missing_signature' | 'malformed_signature' | 'wrong_signature' | 'expired';

  constructor(code: WebhookVerificationError['code'], message: string) {
    super(message);
    this.code = code;
  }
}

const utf8 = (text: string) => new TextEncoder().encode(text);

function bytesOf(body: WebhookBody): Uint8Array {
  if (typeof body === 'string') return utf8(body);
  if (ArrayBuffer.isView(body)) return body;
  // Not `instanceof`, which fails for a buffer from another realm, as in Jest and edge runtimes.
  if (Object.prototype.toString.call(body) === '[object ArrayBuffer]') return new Uint8Array(body);
  throw new TypeError('Pass the raw request body, as a string or bytes, before any parser has read it.');
}

function signatureHeader(headers: WebhookHeaders): string | null | undefined {
  if (typeof headers.get === 'function') return headers.get(SIGNATURE_HEADER);
  const found = Object.entries(headers).find(([name]) => name.toLowerCase() === SIGNATURE_HEADER.toLowerCase());
  return found?.[1]?.toString();
}

async function hmacHex(secret: string, message: Uint8Array<ArrayBuffer>): Promise<string> {
  const key = await crypto.subtle.importKey('raw', utf8(secret), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
  const digest = new Uint8Array(await crypto.subtle.sign('HMAC', key, message));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** `subtle.verify` would hash the body again for every digest that a request cares to list. */
function equalInConstantTime(expected: string, given: string): boolean {
  let difference = expected.length ^ given.length;
  for (let index = 0; index < expected.length; index++)
    difference |= expected.charCodeAt(index) ^ given.charCodeAt(index);
  return difference === 0;
}

/**
 * Checks a request in any format.
 * @throws {WebhookVerificationError} unless one of the secrets signed this body within the tolerance.
 */
export async function verifySignature(
  body: WebhookBody,
  headers: WebhookHeaders,
  secret: WebhookSecret,
  { toleranceSeconds = 300 }: VerifyOptions = {},
): Promise<void> {
  // Mailslot trims a secret too, and one that is read from a file often ends in a line break.
  const secrets = [secret].flat().flatMap((one) => one?.trim() || []);
  if (!secrets.length) throw new TypeError("Pass the webhook's secret: it is missing or empty.");
  const bytes = bytesOf(body);

  const header = signatureHeader(headers);
  if (!header) throw new WebhookVerificationError('missing_signature', `The request has no ${SIGNATURE_HEADER}.`);
  const given = readSignatures(header);
  if (!given)
    throw new WebhookVerificationError('malformed_signature', `${SIGNATURE_HEADER} is not "t=<seconds>,v1=<hex>".`);

  const prefix = utf8(signedPrefix(given.seconds));
  const message = new Uint8Array(prefix.length + bytes.length);
  message.set(prefix);
  message.set(bytes, prefix.length);
  const expected = await Promise.all(secrets.map((one) => hmacHex(one, message)));
  if (!expected.some((digest) => given.digests.some((other) => equalInConstantTime(digest, other))))
    throw new WebhookVerificationError(
      'wrong_signature',
      'The signature does not match: the secret is wrong, or the body is not the bytes that were sent.',
    );

  const age = Math.floor(Date.now() / 1000) - given.seconds;
  if (Math.abs(age) <= toleranceSeconds) return;
  throw new WebhookVerificationError(
    'expired',
    `The signature's time is ${Math.abs(age)} seconds from this machine's clock; the limit is ${toleranceSeconds}.`,
  );
}

/**
 * Checks a request in the default format, and gives its payload. For another JSON format, name its type.
 * @throws {WebhookVerificationError} unless one of the secrets signed this body within the tolerance.
 */
export async function verifyWebhook<Payload = WebhookPayload>(
  body: WebhookBody,
  headers: WebhookHeaders,
  secret: WebhookSecret,
  options?: VerifyOptions,
): Promise<Payload> {
  await verifySignature(body, headers, secret, options);
  return JSON.parse(typeof body === 'string' ? body : new TextDecoder().decode(body)) as Payload;
}
