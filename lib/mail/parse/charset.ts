import { isAscii, isUtf8 } from 'node:buffer';
import chardet from 'chardet';
import iconv from 'iconv-lite';
import libmime from 'libmime';

const ESCAPE = 0x1b;
const ISO_2022_JP = /^(cs)?iso-?2022-?jp|^cp5022[012]$/i;

/** What mail programs write when they do not know, and names that iconv-lite knows but that are no charsets. */
const EMPTY_LABEL = /^((us[-_]?)?ascii|ansi_x3.*|cp20127|.*unknown.*|default.*|binary|base64|hex)?$/i;

const GUESS_SAMPLE_BYTES = 4096;
/** chardet gives 10 to any charset that the bytes merely do not contradict. */
const MIN_CONFIDENCE = 11;

/** The one place where bytes become text. */
export function decodeText(bytes: Buffer, label?: string): string {
  const charset = charsetOf(bytes, label);
  if (charset === 'UTF-8') return bytes.toString().replace(/^\ufeff/, '');
  if (!ISO_2022_JP.test(charset)) return iconv.decode(bytes, charset);
  // iconv-lite has no stateful charsets. TextDecoder takes a switch that is undone at once for an error, and
  // that is how encoded words meet.
  const joined = bytes.toString('latin1').replaceAll('\x1b(B\x1b', '\x1b').replaceAll('\x1b(J\x1b', '\x1b');
  return new TextDecoder('iso-2022-jp').decode(Buffer.from(joined, 'latin1'));
}

/**
 * Which charset applies. A label is believed, but for the commonest mistake of mail-sending scripts: UTF-8 under
 * a Western label, or the reverse. Without a label that applies, chardet guesses.
 */
export function charsetOf(bytes: Buffer, label?: string): string {
  const labelled = knownCharset(label);
  if (labelled && labelled !== 'UTF-8' && labelled !== 'WINDOWS-1252') return labelled;
  if (isAscii(bytes) ? !bytes.includes(ESCAPE) : isUtf8(bytes)) return 'UTF-8';
  if (labelled === 'WINDOWS-1252' && !isAscii(bytes)) return labelled;

  const [best] = chardet.analyse(sample(bytes));
  const guessed = best && best.confidence >= MIN_CONFIDENCE ? knownCharset(best.name) : undefined;
  return guessed ?? 'WINDOWS-1252';
}

export function knownCharset(label = ''): string | undefined {
  if (EMPTY_LABEL.test(label)) return undefined;
  const charset = libmime.normalizeCharset(label.replace(/^unicode-1-1-(?=utf-7)|^3d"?|["']/gi, '')).toUpperCase();
  return ISO_2022_JP.test(charset) || iconv.encodingExists(charset) ? charset : undefined;
}

/** chardet needs a quarter of a millisecond for each KB, so it is shown the stretch where plain ASCII ends. */
function sample(bytes: Buffer): Buffer {
  const step = GUESS_SAMPLE_BYTES / 4;
  const isPlain = (piece: Buffer) => isAscii(piece) && !piece.includes(ESCAPE);
  let start = 0;
  while (start + GUESS_SAMPLE_BYTES < bytes.length && isPlain(bytes.subarray(start, start + step))) start += step;
  return bytes.subarray(start, start + GUESS_SAMPLE_BYTES);
}
