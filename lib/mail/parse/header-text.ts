import { isUtf8 } from 'node:buffer';
import { cleanText } from '@/lib/mail/clean-text';
import { decodeText } from './charset';
import { decodeBytes } from './encodings/transfer-encoding';

const PLAIN_ASCII = /^[\t -~]*$/;
const ENCODED_WORD = /=\?([^?\s*]*)(?:\*[^?\s]*)?\?([bq])\?([^?]*(?:\?(?!=)[^?=]*)*?)\?=/gi;

/** Unencoded bytes in a header are UTF-8 (RFC 6532) or, from older programs, in the charset of the body. */
export function decodeRawBytes(value: string, bodyCharset?: string): string {
  if (PLAIN_ASCII.test(value)) return value;
  const bytes = Buffer.from(value, 'latin1');
  const isUnicodeBody = /^utf/i.test(bodyCharset ?? '');
  return cleanText(decodeText(bytes, isUnicodeBody || isUtf8(bytes) ? undefined : bodyCharset));
}

/** RFC 2047. Neighbouring words are decoded together, since senders cut them in the middle of a character. */
export function decodeEncodedWords(text: string): string {
  if (!text.includes('=?')) return text;
  let result = '';
  let run: { charset: string; encoding: string; words: string[] } | undefined;
  const endRun = () => {
    if (!run) return;
    const bytes =
      run.encoding === 'b'
        ? decodeBytes(Buffer.from(run.words.join('')), 'base64')
        : decodeBytes(Buffer.from(`${run.words.join('').replaceAll('_', ' ')}=\n`), 'quoted-printable');
    result += decodeText(bytes, run.charset);
  };
  let at = 0;
  for (const match of text.matchAll(ENCODED_WORD)) {
    const charset = match[1]!.toLowerCase();
    const encoding = match[2]!.toLowerCase();
    const between = text.slice(at, match.index);
    const isNeighbour = run !== undefined && !between.trim();
    if (!isNeighbour || run?.charset !== charset || run.encoding !== encoding) {
      endRun();
      if (!isNeighbour) result += between;
      run = { charset, encoding, words: [] };
    }
    run.words.push(match[3]!);
    at = match.index + match[0].length;
  }
  endRun();
  // A header value is one line, whatever was hidden in its encoding.
  return cleanText(result + text.slice(at)).replace(/[\r\n]+/g, ' ');
}

export function decodeHeaderText(value: string, bodyCharset?: string): string {
  return decodeEncodedWords(decodeRawBytes(value, bodyCharset));
}
