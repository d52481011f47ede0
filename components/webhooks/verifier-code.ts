// The browser tests run the first of these against a real delivery.
export const VERIFIERS = {
  'Node.js': String.raw`import { createHmac, timingSafeEqual } from 'node:crypto';

// header: X-MLND-Signature. body: the raw bytes, not yet parsed.
export function verify(secret, header, body) {
  const time = /^t=(\d+),/.exec(header)?.[1];
  if (!time || Math.abs(Date.now() / 1000 - time) > 300) return false;
  const hmac = createHmac('sha256', secret);
  const expected = hmac.update(time + '.').update(body).digest();
  // While a secret is being rotated, there are two signatures.
  return [...header.matchAll(/v1=([0-9a-f]{64})/g)].some(([, hex]) =>
    timingSafeEqual(Buffer.from(hex, 'hex'), expected),
  );
}`,
  Python: String.raw`import hmac, re, time

# header: X-MLND-Signature. body: the raw bytes, not yet parsed.
def verify(secret: str, header: str | None, body: bytes) -> bool:
    stamp = re.match(r"t=([0-9]{1,12}),", header or "")
    if not stamp or abs(time.time() - int(stamp[1])) > 300:
        return False
    signed = stamp[1].encode() + b"." + body
    expected = hmac.new(secret.encode(), signed, "sha256").hexdigest()
    # While a secret is being rotated, there are two signatures.
    given = re.findall(r"v1=([0-9a-f]{64})", header)
    return any(hmac.compare_digest(one, expected) for one in given)`,
};
