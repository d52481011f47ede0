import { Base64Decoder } from './base64';
import { type Decoder, joinBytes, NO_BYTES } from './decoder';
import { QuotedPrintableDecoder } from './quoted-printable';
import { SignedDataDecoder } from './signed-data';
import { UuDecoder } from './uuencode';

export type TransferEncoding = 'base64' | 'quoted-printable' | 'uuencode' | 'binary';

const unchanged: Decoder = { write: (chunk) => chunk, end: () => NO_BYTES };

/** Reads a Content-Transfer-Encoding however it is spelled. An unknown one leaves the bytes as they are. */
export function transferEncodingOf(field = ''): TransferEncoding {
  if (/^\W*base[-_ ]?64/i.test(field)) return 'base64';
  if (/^\W*quoted[-_ ]?printable/i.test(field)) return 'quoted-printable';
  return /^\W*(x-)?uue/i.test(field) ? 'uuencode' : 'binary';
}

export function createDecoder(encoding: string): Decoder {
  if (encoding === 'base64') return new Base64Decoder();
  if (encoding === 'quoted-printable') return new QuotedPrintableDecoder();
  if (encoding === 'signed-data') return new SignedDataDecoder();
  return encoding === 'uuencode' ? new UuDecoder() : unchanged;
}

export function decodeBytes(encoded: Buffer, encoding: TransferEncoding): Buffer {
  const decoder = createDecoder(encoding);
  return joinBytes(decoder.write(encoded), decoder.end());
}
