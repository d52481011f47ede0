// What the signer and the verifier agree on. Receivers run this file, so it imports nothing.

export const SIGNATURE_HEADER = 'X-MLND-Signature';

interface Signatures {
  /** The attempt's time, in Unix seconds. */
  seconds: number;
  /** An HMAC-SHA256 in hex for each secret: two while a rotation overlaps. */
  digests: string[];
}

/** The HMAC covers this text and then the body's bytes. */
export const signedPrefix = (seconds: number) => `${seconds}.`;

export const writeSignatures = ({ seconds, digests }: Signatures) =>
  [`t=${seconds}`, ...digests.map((digest) => `v1=${digest}`)].join(',');

/** Other versions than `v1` are passed over, so that one can be added without breaking receivers. */
export function readSignatures(header: string): Signatures | undefined {
  const items = header.split(',').map((item) => item.trim());
  const valuesOf = (pattern: RegExp) => items.flatMap((item) => pattern.exec(item)?.[1] ?? []);
  const [time, ...otherTimes] = valuesOf(/^t=([1-9]\d{0,14})$/);
  const digests = valuesOf(/^v1=([0-9a-f]{64})$/);
  return time && !otherTimes.length && digests.length ? { seconds: Number(time), digests } : undefined;
}
