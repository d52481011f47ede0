import { isUtf8 } from 'node:buffer';
import { metaCharset } from './body';
import { charsetOf, knownCharset } from './charset';
import { decodeBytes } from './encodings/transfer-encoding';
import type { HeaderCharset } from './header-text';
import type { Part } from './part';

const BODY_SAMPLE_BYTES = 8192;

/**
 * Header bytes that are not UTF-8 are in the charset of the body. Where the body names none that could fit, one
 * guess is made from all such bytes and the body together, since a name alone is too short to guess from.
 */
export function headerCharsetOf(root: Part): HeaderCharset {
  let charset: string | undefined;
  return () => (charset ??= findCharset(flatten(root)));
}

const flatten = (part: Part): Part[] => [part, ...part.children.flatMap(flatten)];

function findCharset(parts: Part[]): string {
  const bodies = parts.flatMap(({ content, children, encoding, parameters, type }) => {
    if (!content || children.length) return [];
    const bytes = decodeBytes(content.subarray(0, BODY_SAMPLE_BYTES), encoding);
    return { bytes, label: parameters.charset ?? (type === 'text/html' ? metaCharset(bytes) : undefined) };
  });
  const labelled = bodies.map(({ label }) => knownCharset(label)).find((name) => name && !/UTF|2022/.test(name));
  if (labelled) return labelled;
  const values = parts.flatMap(({ fields }) => fields.map(({ value }) => Buffer.from(`${value}\n`, 'latin1')));
  const evidence = [...values, ...bodies.map(({ bytes }) => bytes)].filter((bytes) => !isUtf8(bytes));
  return evidence.length ? charsetOf(Buffer.concat(evidence)) : 'windows-1252';
}
