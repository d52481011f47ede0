import { StringDecoder } from 'node:string_decoder';
import { base64Of, SLICE_LENGTH, textPiece, type Chunks, type Piece } from './body';

const escape = (text: string) => JSON.stringify(text).slice(1, -1);

/** One object, from members that are small, and large ones that are already JSON. `small` has at least one. */
export function jsonObject(small: object, large: Record<string, Piece[]>): Piece[] {
  const members = Object.entries(large).flatMap(([name, value]) => [`,"${name}":`, ...value]);
  return [JSON.stringify(small).slice(0, -1), ...members, '}'];
}

export const jsonList = (items: Piece[][]): Piece[] => [
  '[',
  ...items.flatMap((item, index) => (index ? [',', ...item] : item)),
  ']',
];

export const jsonText = (text: string): Piece[] => ['"', textPiece(text, escape), '"'];

export function jsonUtf8(read: () => Chunks): Piece[] {
  async function* escaped() {
    const decoder = new StringDecoder();
    for await (const chunk of read())
      for (let at = 0; at < chunk.length; at += SLICE_LENGTH)
        yield Buffer.from(escape(decoder.write(chunk.subarray(at, at + SLICE_LENGTH))));
    yield Buffer.from(decoder.end());
  }
  return ['"', escaped, '"'];
}

export function jsonBase64(read: () => Chunks): Piece[] {
  async function* encoded() {
    for await (const text of base64Of(read())) yield Buffer.from(text, 'latin1');
  }
  return ['"', encoded, '"'];
}
