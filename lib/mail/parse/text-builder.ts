const PIECES_IN_A_BLOCK = 4096;

/** Joins millions of short pieces. With `+=`, V8 would hold a node of 32 bytes or more for each until the end. */
export class TextBuilder {
  length = 0;
  private blocks = '';
  private pieces: string[] = [];

  add(piece: string): void {
    this.length += piece.length;
    if (this.pieces.push(piece) < PIECES_IN_A_BLOCK) return;
    this.blocks += this.pieces.join('');
    this.pieces = [];
  }

  /** Gives the text, and starts a new one. */
  take(): string {
    const text = this.blocks + (this.pieces.length === 1 ? this.pieces[0] : this.pieces.join(''));
    this.length = 0;
    this.blocks = '';
    this.pieces = [];
    return text;
  }
}
