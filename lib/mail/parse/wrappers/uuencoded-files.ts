import { MAX_LINE_BYTES } from '@/lib/mail/parse/encodings/decoder';
import { BEGIN_LINE, END_LINE } from '@/lib/mail/parse/encodings/uuencode';
import type { Allowance } from '@/lib/mail/parse/limits';
import { TextBuilder } from '@/lib/mail/parse/text-builder';

interface UuencodedFile {
  /** One character for each byte. */
  rawName: string;
  start: number;
  end: number;
  sizeBytes: number;
}

const DATA_LINE = /^[ -`]*\r?\n?$/;

export const mayHaveUuencodedFiles = (text: Buffer) =>
  text.includes('begin ') && /^begin [0-7]{3,4} /m.test(text.toString('latin1'));

/** Parts a plain text into its words, of which `maxTextBytes` are kept, and the files uuencoded among them. */
export async function splitUuencoded(
  chunks: AsyncIterable<Buffer> | Buffer[],
  maxTextBytes: number,
  allowance: Allowance,
) {
  const files: UuencodedFile[] = [];
  const text = new TextBuilder();
  let offset = 0;
  let begin: { rawName: string; start: number; line: string } | undefined;
  let file: UuencodedFile | undefined;

  function keep(line: string) {
    if (text.length <= maxTextBytes) text.add(line);
  }

  function readLine(line: string) {
    const start = offset;
    offset += line.length;
    const size = begin || file ? dataSize(line) : undefined;
    // Only a well-formed line of data shows that the line before it was not a sentence.
    if (begin && size && line.length > (size * 4) / 3 && allowance.take('parts')) {
      files.push((file = { rawName: begin.rawName, start: begin.start, end: offset, sizeBytes: 0 }));
    } else if (begin) keep(begin.line);
    begin = undefined;
    if (file && size !== undefined) {
      file.sizeBytes += size;
      file.end = offset;
      return;
    }
    const isEnd = file && END_LINE.test(line);
    file = undefined;
    if (isEnd) return;
    const rawName = line[0] === 'b' && line.length < MAX_LINE_BYTES && BEGIN_LINE.exec(line)?.[1];
    if (rawName) begin = { rawName, start, line };
    else keep(line);
  }

  let unfinished = '';
  for await (const chunk of chunks) {
    const lines = chunk.toString('latin1');
    let at = 0;
    for (let next; (next = lines.indexOf('\n', at) + 1); at = next, unfinished = '') {
      readLine(unfinished + lines.slice(at, next));
    }
    unfinished += lines.slice(at);
  }
  readLine(unfinished);
  if (begin) keep(begin.line);
  const isCut = text.length > maxTextBytes;
  return { files, text: Buffer.from(text.take().slice(0, maxTextBytes), 'latin1'), isCut };
}

/** How many bytes a line of data holds. Relays strip trailing spaces, and some encoders add a check character. */
function dataSize(line: string): number | undefined {
  const first = line.charCodeAt(0);
  const size = first >= 0x20 ? (first - 0x20) & 63 : 0;
  return line.length <= Math.ceil(size / 3) * 4 + 5 && DATA_LINE.test(line) ? size : undefined;
}
