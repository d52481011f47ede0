import { visibleText } from '@/lib/mail/clean-text';
import { normalize } from '@/lib/mail/normalize';

/** Once a text is folded, all that it has beyond ASCII belongs to words. */
const WORD = /[a-z0-9\x80-\uffff]+/g;
const NON_ASCII = /[^\0-\x7f]/;
const NON_ASCII_RUNS = /[^\0-\x7f]+/g;
/** A mark belongs to the character before it. Those that turn a digit or a sign into an emoji belong to no word. */
const NOT_IN_WORDS = /(?:[^\p{L}\p{N}\p{M}]|\ufe0e|\ufe0f|\u20e3)\p{M}*/gu;
export const MAX_WORD_LENGTH = 40;

/** Scripts that put no space between words, and Korean, which joins particles to them. */
const UNSPACED =
  /([\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+)/u;

/** Latin, Greek and Cyrillic accents, and the optional vowel marks of Hebrew and Arabic. */
const ACCENTS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]/g;

/** Letters that Unicode does not take apart, but that people type without their mark. */
const PLAIN_LETTERS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  þ: 'th',
  ı: 'i',
  ς: 'σ',
};

/** Without case and accents. */
export function foldForSearch(text: string): string {
  if (!NON_ASCII.test(text)) return text.toLowerCase();
  const plain = normalize(text, 'NFKD')
    .toLowerCase()
    .replace(ACCENTS, '')
    .replace(/[ßæœøłđðþıς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
  return normalize(plain);
}

/** A ligature or a fraction can fold to several words. */
const foldRun = (run: string) =>
  foldForSearch(visibleText(run).replace(NOT_IN_WORDS, ' ')).replace(NOT_IN_WORDS, ' ').split(UNSPACED).join(' ');

/** Folding is the slow step, and a language's letters and words come again in every email. */
const folded = new Map<string, string>();
const MAX_REMEMBERED = 20_000;

function foldRemembering(run: string): string {
  let plain = folded.get(run);
  if (plain !== undefined) return plain;
  if (run.length > MAX_WORD_LENGTH) return foldRun(run);
  if (folded.size >= MAX_REMEMBERED) folded.clear();
  // A copy, since a match is a view that would keep its whole text in memory.
  const copy = Buffer.from(run).toString();
  folded.set(copy, (plain = foldRun(copy)));
  return plain;
}

const foldText = (text: string) => text.replace(NON_ASCII_RUNS, foldRemembering).toLowerCase();

/** The words of a text, folded. A run of an unspaced script is one of them. */
export const wordsOf = (text: string): string[] => foldText(text).match(WORD) ?? [];

/** Such a run is found by its pairs of characters. Thai comes first in Unicode among those scripts. */
export const isUnspaced = (word: string) => word.charCodeAt(0) >= 0xe00 && UNSPACED.test(word);

export const wordTerm = (word: string) =>
  word.length > MAX_WORD_LENGTH ? word.slice(0, MAX_WORD_LENGTH).toWellFormed() : word;

/** Each character with the one after it; the last stands alone. */
export const characterPairs = (run: string) =>
  [...run].map((character, index, all) => character + (all[index + 1] ?? ''));

const MAX_CHARACTERS = 1_000_000;
const CHUNK_LENGTH = 16_384;

/**
 * Visits the first million characters, folded. One character can fold to 18, so that is done a chunk at a time, until
 * twice as many have come out.
 */
export function forEachFoldedChunk(text: string, visit: (chunk: string) => void): void {
  const length = Math.min(text.length, MAX_CHARACTERS);
  let room = 2 * MAX_CHARACTERS;
  for (let start = 0; start < length && room > 0;) {
    let chunk = text.slice(start, start + CHUNK_LENGTH);
    if (start + chunk.length === text.length) start = length;
    else {
      // Without a space to end at, the next chunk starts early enough to have the word that was cut.
      const margin = CHUNK_LENGTH - 4 * MAX_WORD_LENGTH;
      const space = chunk.slice(margin).search(/\s/);
      if (space >= 0) chunk = chunk.slice(0, margin + space);
      start += margin + Math.max(space, 0);
    }
    const plain = foldText(chunk);
    room -= plain.length;
    visit(plain);
  }
}

/** `004711` is found as `4711`. Three digits stay, or `007` would find every 7. */
export const numberTerm = (digits: string) => digits.replace(/^0+(?=\d{3})/, '');

/** An order number or the like. A hash or a token changes between letters and digits more often, and is no use in parts. */
const CODE = /^\D*(\d+)(?:\D+(\d+))?\D*$/;

/** Gives the terms that find a word: itself, and the numbers in it. */
export function termsOfWord(word: string, add: (term: string) => void): void {
  if (isUnspaced(word)) return characterPairs(word).forEach(add);
  add(wordTerm(word));
  if (word.length > MAX_WORD_LENGTH || !/\d{3}/.test(word)) return;
  for (const digits of CODE.exec(word)?.slice(1) ?? []) if (digits && digits.length >= 3) add(numberTerm(digits));
}
