import { CR, LF, SPACE } from './encodings/decoder';

const QUOTE_MARK = 0x3e;
const DASH = 0x2d;

/**
 * Joins the lines of `format=flowed` text (RFC 3676), with the same result as libmime's `decodeFlowed`. That keeps
 * several strings for each line, up to 60 times the size of the text; this moves bytes within one buffer.
 */
export function unflow(text: string, deletesSpace: boolean): string {
  const bytes = Buffer.from(text);
  return withoutStuffing(joinLines(bytes, deletesSpace)).toString();
}

function joinLines(bytes: Buffer, deletesSpace: boolean): Buffer {
  let length = 0;
  // Of the paragraph being written: its quote marks, and where it and the words after those marks start.
  let depth = 0;
  let paragraphStart = 0;
  let wordsStart = 0;
  for (let start = 0, next = 0; start <= bytes.length; start = ++next) {
    while (next < bytes.length && bytes[next] !== LF) next++;
    const end = next > start && next < bytes.length && bytes[next - 1] === CR ? next - 1 : next;
    let marks = 0;
    while (start + marks < end && bytes[start + marks] === QUOTE_MARK) marks++;
    const hasSpace = start + marks < end && bytes[start + marks] === SPACE;

    // Section 4.3: the "-- " above a signature ends in a space, but does not flow.
    const isSignature = length - wordsStart === 3 && bytes[wordsStart] === DASH && bytes[wordsStart + 1] === DASH;
    let from = start;
    if (marks === depth && length > wordsStart && bytes[length - 1] === SPACE && !isSignature) {
      if (deletesSpace) length--;
      from += marks + Number(hasSpace && (marks > 0 || !deletesSpace));
    } else {
      if (start) bytes[length++] = LF;
      depth = marks;
      paragraphStart = length;
      wordsStart = length + marks + Number(hasSpace && marks > 0);
    }
    while (from < end) bytes[length++] = bytes[from++]!;
  }
  // An empty last paragraph is only the final line end.
  return bytes.subarray(0, length && length === paragraphStart ? length - 1 : length);
}

/** Section 4.4: a space at the start of a line was put there by the sender's program. */
function withoutStuffing(bytes: Buffer): Buffer {
  let length = 0;
  let startsLine = true;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at]!;
    if (byte !== SPACE || !startsLine) bytes[length++] = byte;
    // U+2028 and U+2029, which end lines too, are E2 80 A8 and E2 80 A9.
    const isSeparator = (byte === 0xa8 || byte === 0xa9) && bytes[length - 2] === 0x80 && bytes[length - 3] === 0xe2;
    startsLine = byte === LF || byte === CR || isSeparator;
  }
  return bytes.subarray(0, length);
}
