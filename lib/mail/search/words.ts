import { visibleText } from '@/lib/mail/clean-text';

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
const NON_ASCII = /[^\0-\x7f]/;
const MAX_WORD_LENGTH = 40;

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
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(ACCENTS, '')
    .replace(/[ßæœøłđðþıς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize();
}

export interface Word {
  text: string;
  /** A run of an unspaced script, to be found by its pairs of characters. */
  unspaced: boolean;
}

const spaced = (text: string): Word => ({ text: text.slice(0, MAX_WORD_LENGTH).toWellFormed(), unspaced: false });

/** The distinct words of a text. Folding comes after the split, so that it is done once for each. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  for (const written of new Set(visibleText(text).match(WORD))) {
    if (!NON_ASCII.test(written)) words.push(spaced(written.toLowerCase()));
    else {
      // A ligature or a fraction can fold to several words.
      for (const folded of foldForSearch(written).match(WORD) ?? []) {
        folded
          .split(UNSPACED)
          .forEach((run, index) => run && words.push(index % 2 ? { text: run, unspaced: true } : spaced(run)));
      }
    }
  }
  return words;
}

/** Each character with the one after it; the last stands alone. */
export const characterPairs = (run: string) =>
  [...run].map((character, index, all) => character + (all[index + 1] ?? ''));
