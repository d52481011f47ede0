import { type ContentSink, keepContent, measureContent } from './content-sink';
import { CR, joinBytes, LF, MAX_LINE_BYTES, NO_BYTES } from './encodings/decoder';
import { readHeaderBlock } from './header-block';
import { type Allowance, LIMIT_PROBLEMS, MAX_HEADER_BYTES, MAX_NESTING } from './limits';
import { describePart, type Part } from './part';

const DASH = 0x2d;

/**
 * Finds the parts of a message in one pass (RFC 2046 section 5.1). Content is searched only for dashes, which base64
 * never has, so an attachment is passed at the speed of memchr rather than line by line.
 */
export async function scanParts(chunks: AsyncIterable<Buffer> | Buffer[], allowance: Allowance): Promise<Part> {
  const scanner = new MimeScanner(allowance);
  if (Array.isArray(chunks)) return scanner.end(chunks.reduce(joinBytes, NO_BYTES));
  for await (const chunk of chunks) scanner.write(chunk);
  return scanner.end();
}

class MimeScanner {
  private root?: Part;
  private state: 'header' | 'long-header' | 'content' | 'stopped' = 'header';
  private readonly multiparts: { part: Part; boundary?: string }[] = [];
  private open?: { part: Part; sink: ContentSink };
  /** Bytes that cannot be judged before more arrive, and where they start in the message. */
  private held = NO_BYTES;
  private offset = 0;
  /** Where the present content began: the one line start that has no line end before it. */
  private contentStart = 0;

  constructor(private readonly allowance: Allowance) {}

  write(chunk: Buffer, isLast = false): void {
    const bytes = joinBytes(this.held, chunk);
    let at = 0;
    for (let needsMore = false; !needsMore && this.state !== 'stopped';) {
      const step = this.state === 'content' ? this.readContent(bytes, at, isLast) : this.readHeader(bytes, at, isLast);
      ({ at, needsMore } = step);
    }
    this.held = this.state === 'stopped' ? NO_BYTES : bytes.subarray(at);
    this.offset += at;
    if (isLast) this.closePart(this.offset);
  }

  end(lastChunk = NO_BYTES): Part {
    this.write(lastChunk, true);
    return this.root ?? describePart([], 0);
  }

  private readHeader(bytes: Buffer, start: number, isLast: boolean) {
    const skipping = this.state === 'long-header';
    const found = findHeaderEnd(bytes, skipping ? bytes.indexOf(LF, start) + 1 || bytes.length : start);
    if (skipping) {
      if (!found && !isLast) return { at: Math.max(start, bytes.length - 2), needsMore: true };
      const at = found?.contentStart ?? bytes.length;
      this.open!.part.start = this.contentStart = this.offset + at;
      this.state = 'content';
      return { at, needsMore: false };
    }
    const { end, contentStart } = found ?? { end: bytes.length, contentStart: bytes.length };
    const isTooLong = end - start > MAX_HEADER_BYTES + (found ? 0 : 2);
    if (!found && !isLast && !isTooLong) return { at: start, needsMore: true };

    const blockEnd = Math.min(end, start + MAX_HEADER_BYTES);
    const { fields, length } = readHeaderBlock(bytes.toString('latin1', start, blockEnd));
    // The limit may cut a line inside a field's name, which does not make that line the start of the body.
    const endsEarly = start + length < blockEnd - (isTooLong ? MAX_LINE_BYTES : 0);
    const at = endsEarly || isTooLong ? start + length : contentStart;
    this.state = isTooLong && !endsEarly ? 'long-header' : 'content';
    if (this.state === 'long-header') this.allowance.problems.add(LIMIT_PROBLEMS.header);
    this.allowance.headerBytes -= length;
    this.openPart(describePart(fields, this.offset + at, this.multiparts.at(-1)?.part));
    return { at, needsMore: false };
  }

  private openPart(part: Part): void {
    if (this.allowance.headerBytes < 0) this.allowance.problems.add(LIMIT_PROBLEMS.totalHeaders);
    if (this.allowance.headerBytes < 0 || !this.allowance.take('parts')) {
      this.state = 'stopped';
      return;
    }
    this.root ??= part;
    this.multiparts.at(-1)?.part.children.push(part);
    const isMultipart = part.type.startsWith('multipart/');
    if (isMultipart && this.multiparts.length < MAX_NESTING) {
      this.multiparts.push({ part, boundary: part.parameters.boundary?.trimEnd() || undefined });
    } else if (isMultipart) {
      this.allowance.problems.add(LIMIT_PROBLEMS.nesting);
      part.isBody = false;
    }
    // A multipart's preamble is kept too: when its boundary never comes, that is all the text there is.
    this.open = { part, sink: part.isBody ? keepContent(part, this.allowance) : measureContent(part) };
    this.contentStart = part.start;
  }

  private closePart(end: number): void {
    if (!this.open) return;
    this.open.part.end = end;
    this.open.sink.end();
    this.open = undefined;
  }

  private readContent(bytes: Buffer, start: number, isLast: boolean) {
    let safeEnd = isLast ? bytes.length : lineEndBefore(bytes, bytes.length, start);
    let dash = this.multiparts.length ? bytes.indexOf(DASH, start) : -1;
    for (let next; dash >= 0; dash = bytes.indexOf(DASH, next)) {
      next = bytes.indexOf(LF, dash) + 1 || bytes.length;
      const startsLine = dash > start ? bytes[dash - 1] === LF : this.offset + dash === this.contentStart;
      if (!startsLine || next - dash > MAX_LINE_BYTES) continue;
      const contentEnd = lineEndBefore(bytes, dash, start);
      if (!isLast && bytes[next - 1] !== LF) {
        safeEnd = contentEnd;
        break;
      }
      const delimiter = bytes[dash + 1] === DASH && this.matchDelimiter(bytes.toString('latin1', dash + 2, next));
      if (!delimiter) continue;
      this.open?.sink.write(bytes.subarray(start, contentEnd));
      this.closePart(this.offset + contentEnd);
      // An outer boundary also ends the multiparts inside it that were never closed.
      this.multiparts.length = delimiter.closes ? delimiter.depth : delimiter.depth + 1;
      this.state = delimiter.closes ? 'content' : 'header';
      this.contentStart = this.offset + next;
      return { at: next, needsMore: false };
    }
    this.open?.sink.write(bytes.subarray(start, safeEnd));
    return { at: safeEnd, needsMore: true };
  }

  private matchDelimiter(line: string): { depth: number; closes: boolean } | undefined {
    const opening = line.trimEnd();
    const closing = opening.endsWith('--') ? opening.slice(0, -2) : opening;
    const depth = this.multiparts.findLastIndex(({ boundary }) => boundary === opening || boundary === closing);
    if (depth >= 0) return { depth, closes: this.multiparts[depth]!.boundary !== opening };
    // A multipart that names no boundary takes the first line that looks like one.
    const innermost = this.multiparts.at(-1)!;
    if (innermost.boundary !== undefined || !/^[-=_]*[a-z0-9]\S*$/i.test(opening)) return undefined;
    innermost.boundary = opening;
    return { depth: this.multiparts.length - 1, closes: false };
  }
}

/** A header ends at a blank line, or where that was forgotten, at a line that looks like a boundary. */
function findHeaderEnd(bytes: Buffer, start: number): { end: number; contentStart: number } | undefined {
  for (let at = start; at < bytes.length; at = bytes.indexOf(LF, at) + 1 || bytes.length) {
    if (bytes[at] === LF) return { end: at, contentStart: at + 1 };
    if (bytes[at] === CR && bytes[at + 1] === LF) return { end: at, contentStart: at + 2 };
    if (bytes[at] === DASH && bytes[at + 1] === DASH) return { end: at, contentStart: at };
  }
  return undefined;
}

/** The line end before a boundary belongs to the boundary. */
function lineEndBefore(bytes: Buffer, at: number, floor: number): number {
  if (at > floor && bytes[at - 1] === LF) at--;
  return at > floor && bytes[at - 1] === CR ? at - 1 : at;
}
