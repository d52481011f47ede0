import { replaceEvery } from '@/lib/mail/replace-every';
import { TextBuilder } from './text-builder';

/** Deeper quotes get no more marks: a mark for every level on every line would grow with the square of the input. */
const MAX_QUOTE_MARKS = 20;

/** Past this length a quoted line gets one mark, or short lines could make the text 20 times as long as the HTML. */
const MAX_LENGTH_WITH_ALL_MARKS = 4_000_000;

const INVISIBLE = /[\u200b\ufeff\u00ad]|\u034f/;
const ODD_SPACE = /[ \t\r\n\f]{2,}|[\t\r\n\f]/;
const REST_OF_SPACE = /[ \t\r\n\f]+/y;

/** Lays out running text in lines as a browser would, with at most one blank line in a row and no wrapping. */
export class TextLayout {
  quoteDepth = 0;
  /** Goes before the next words, as a list's bullet does. */
  marker = '';
  private readonly text = new TextBuilder();
  private readonly line = new TextBuilder();
  private lineDepth = 0;
  private previousDepth = 0;
  private wantsSpace = false;
  private wantsBlankLine = false;

  /** Runs of white space collapse. Newsletters pad their previews with invisible characters, which are dropped. */
  write(text: string): void {
    const collapsed = replaceEvery(replaceEvery(text, INVISIBLE, ''), ODD_SPACE, ' ', REST_OF_SPACE);
    const start = collapsed.startsWith(' ') ? 1 : 0;
    const end = collapsed.endsWith(' ') ? collapsed.length - 1 : collapsed.length;
    if (start) this.wantsSpace = true;
    if (end <= start) return;
    this.append(collapsed.slice(start, end));
    this.wantsSpace = end < collapsed.length;
  }

  writeVerbatim(text: string): void {
    let start = 0;
    for (let next; (next = text.indexOf('\n', start) + 1); start = next) {
      const end = text[next - 2] === '\r' ? next - 2 : next - 1;
      if (end > start) this.append(text.slice(start, end));
      this.breakLine();
    }
    if (start < text.length) this.append(text.slice(start));
  }

  breakLine(): void {
    if (this.line.length) this.endLine();
    else this.endParagraph();
  }

  endLine(): void {
    if (!this.line.length) return;
    const spaced = replaceEvery(this.line.take(), '\u00a0', ' ');
    // The space of a signature's "-- " has meaning (RFC 3676 section 4.3).
    const line = spaced === '-- ' ? spaced : spaced.trimEnd();
    if (!line) return this.endParagraph();
    if (this.text.length) {
      if (this.wantsBlankLine)
        this.text.add(`\n${this.quoteMarks(Math.min(this.previousDepth, this.lineDepth)).trimEnd()}`);
      this.text.add('\n');
    }
    this.wantsBlankLine = false;
    this.previousDepth = this.lineDepth;
    this.text.add(this.quoteMarks(this.lineDepth) + line);
  }

  endParagraph(): void {
    this.endLine();
    this.wantsBlankLine = true;
  }

  finish(): string {
    this.endLine();
    return this.text.take();
  }

  private append(text: string): void {
    if (!this.line.length) this.lineDepth = this.quoteDepth;
    else if (this.wantsSpace) this.line.add(' ');
    this.line.add(this.marker + text);
    this.marker = '';
    this.wantsSpace = false;
  }

  private quoteMarks(depth: number): string {
    return '> '.repeat(Math.min(depth, this.text.length < MAX_LENGTH_WITH_ALL_MARKS ? MAX_QUOTE_MARKS : 1));
  }
}
