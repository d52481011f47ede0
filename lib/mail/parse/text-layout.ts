/** Deeper quotes get no more marks: a mark for every level on every line would grow with the square of the input. */
const MAX_QUOTE_MARKS = 20;

/** Lays out running text in lines as a browser would, with at most one blank line in a row and no wrapping. */
export class TextLayout {
  quoteDepth = 0;
  /** Goes before the next words, as a list's bullet does. */
  marker = '';
  private readonly lines: string[] = [];
  private line = '';
  private lineDepth = 0;
  private previousDepth = 0;
  private wantsSpace = false;
  private wantsBlankLine = false;

  /** Runs of white space collapse. Newsletters pad their previews with invisible characters, which are dropped. */
  write(text: string): void {
    const collapsed = text.replace(/[\u200b\ufeff\u00ad]|\u034f/g, '').replace(/[ \t\r\n\f]{2,}|[\t\r\n\f]/g, ' ');
    const start = collapsed.startsWith(' ') ? 1 : 0;
    const end = collapsed.endsWith(' ') ? collapsed.length - 1 : collapsed.length;
    if (start) this.wantsSpace = true;
    if (end <= start) return;
    this.append(collapsed.slice(start, end));
    this.wantsSpace = end < collapsed.length;
  }

  writeVerbatim(text: string): void {
    text.split(/\r?\n/).forEach((line, index) => {
      if (index) this.breakLine();
      if (line) this.append(line);
    });
  }

  breakLine(): void {
    if (this.line) this.endLine();
    else this.endParagraph();
  }

  endLine(): void {
    if (!this.line) return;
    const spaced = this.line.replaceAll('\u00a0', ' ');
    // The space of a signature's "-- " has meaning (RFC 3676 section 4.3).
    const line = spaced === '-- ' ? spaced : spaced.trimEnd();
    this.line = '';
    if (!line) return this.endParagraph();
    if (this.wantsBlankLine && this.lines.length) {
      this.lines.push(quoteMarks(Math.min(this.previousDepth, this.lineDepth)).trimEnd());
    }
    this.wantsBlankLine = false;
    this.previousDepth = this.lineDepth;
    this.lines.push(quoteMarks(this.lineDepth) + line);
  }

  endParagraph(): void {
    this.endLine();
    this.wantsBlankLine = true;
  }

  finish(): string {
    this.endLine();
    return this.lines.join('\n');
  }

  private append(text: string): void {
    if (!this.line) this.lineDepth = this.quoteDepth;
    else if (this.wantsSpace) this.line += ' ';
    this.line += this.marker + text;
    this.marker = '';
    this.wantsSpace = false;
  }
}

const quoteMarks = (depth: number) => '> '.repeat(Math.min(depth, MAX_QUOTE_MARKS));
