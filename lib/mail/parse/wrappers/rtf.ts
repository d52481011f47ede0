import { decompressRTF } from '@kenjiuno/decompressrtf';
import { deEncapsulateSync, Tokenize } from 'rtf-stream-parser';
import { ToPlainText } from 'rtf-stream-parser/dist/src/ToPlainText.js';
import { decodeText } from '@/lib/mail/parse/charset';
import { MAX_NESTING } from '@/lib/mail/parse/limits';

const options = { decode: decodeText, warn: () => {} };

/** MS-OXRTFEX section 2.1.3.1.2: Outlook marks RTF that only wraps HTML or plain text. */
const ENCAPSULATED = /\\from(html|text)/;

/** The body in Outlook's compressed RTF (MS-OXRTFCP), or nothing when it is damaged. */
export async function readRtf(compressed: Buffer): Promise<{ plain?: string; html?: string } | undefined> {
  // The decompressor believes the stated size, and would run on past the bytes.
  if (compressed.length < 16 || compressed.readUInt32LE() > compressed.length) return undefined;
  try {
    const rtf = Buffer.from(decompressRTF(Array.from(compressed)));
    if (isTooDeep(rtf)) return undefined;
    if (!ENCAPSULATED.test(rtf.toString('latin1', 0, 200))) return { plain: await toPlainText(rtf) };
    const { mode, text } = deEncapsulateSync(rtf, options);
    return mode === 'html' ? { html: String(text) } : { plain: String(text) };
  } catch {
    return undefined;
  }
}

/** The RTF reader takes time with the square of the depth of groups. */
function isTooDeep(rtf: Buffer): boolean {
  let depth = 0;
  for (let at = 0; at < rtf.length && depth <= MAX_NESTING; at++) {
    if (rtf[at] === 0x5c) at++;
    else if (rtf[at] === 0x7b) depth++;
    else if (rtf[at] === 0x7d && depth) depth--;
  }
  return depth > MAX_NESTING;
}

async function toPlainText(rtf: Buffer): Promise<string> {
  // `\*` tells a reader to skip a group, and these groups hold no words of the message.
  const marked = rtf.toString('latin1').replace(/\{(?=\\(?:colortbl|stylesheet|info|pict|object)(?![a-z]))/g, '{\\*');
  const text = new ToPlainText(options);
  const tokens = new Tokenize().on('error', (error) => text.destroy(error));
  tokens.end(Buffer.from(marked, 'latin1'));
  return (await tokens.pipe(text).toArray()).join('');
}
