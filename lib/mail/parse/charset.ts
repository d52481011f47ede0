import { isAscii, isUtf8 } from 'node:buffer';
import chardet from 'chardet';
import iconv from 'iconv-lite';
import libmime from 'libmime';

const ESCAPE = 0x1b;
const GUESS_SAMPLE_BYTES = 16 * 1024;

/** What mail programs write when they do not know. */
const EMPTY_LABEL = /^((us-?)?ascii|ansi_x3.*|.*unknown.*|default.*|binary|base64|hex)?$/i;

/** The one place where bytes become text. Without a label that says anything, the charset is guessed. */
export function decodeText(bytes: Buffer, label?: string): string {
  const charset = knownCharset(label) ?? guess(bytes);
  // iconv-lite has no stateful charsets.
  return /^iso-?2022-?jp/i.test(charset) ? new TextDecoder('iso-2022-jp').decode(bytes) : iconv.decode(bytes, charset);
}

function knownCharset(label = ''): string | undefined {
  if (EMPTY_LABEL.test(label)) return undefined;
  const charset = libmime.normalizeCharset(label);
  return /^iso-?2022-?jp/i.test(charset) || iconv.encodingExists(charset) ? charset : undefined;
}

function guess(bytes: Buffer): string {
  if (isAscii(bytes) ? !bytes.includes(ESCAPE) : isUtf8(bytes)) return 'utf-8';
  return knownCharset(chardet.detect(bytes.subarray(0, GUESS_SAMPLE_BYTES)) ?? '') ?? 'windows-1252';
}
