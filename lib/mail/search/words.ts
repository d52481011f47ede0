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

/** A ligature or a fraction can fold to several words. */
const foldWord = (written: string): Word[] =>
  (foldForSearch(written).match(WORD) ?? []).flatMap((word) =>
    word.split(UNSPACED).flatMap((run, index) => (!run ? [] : index % 2 ? { text: run, unspaced: true } : spaced(run))),
  );

/** Folding is the slow step, and a language's words come again in every email. */
const folded = new Map<string, Word[]>();
const MAX_REMEMBERED = 20_000;

function foldRemembering(written: string): Word[] {
  let words = folded.get(written);
  if (words) return words;
  if (written.length > MAX_WORD_LENGTH) return foldWord(written);
  if (folded.size >= MAX_REMEMBERED) folded.clear();
  // A copy, since a match is a view that would keep its whole text in memory.
  const copy = Buffer.from(written).toString();
  folded.set(copy, (words = foldWord(copy)));
  return words;
}

/** The distinct words of a text. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  for (const written of new Set(visibleText(text).match(WORD))) {
    if (NON_ASCII.test(written)) for (const word of foldRemembering(written)) words.push(word);
    else words.push(spaced(written.toLowerCase()));
  }
  return words;
}

/** Each character with the one after it; the last stands alone. */
export const characterPairs = (run: string) =>
  [...run].map((character, index, all) => character + (all[index + 1] ?? ''));
