/**
 * What normalising may reorder or join to the character before it: marks, the half-width sound marks of Japanese,
 * which NFKD turns into marks, and two Kirat Rai vowels, which join each other.
 */
const JOINING = String.raw`[\p{M}\uff9e\uff9f\u{16d67}\u{16d68}]`;
const FULL_RUN = new RegExp(`${JOINING}{30}(?=${JOINING})`, 'gu');
const COMBINING_GRAPHEME_JOINER = '\u034f';

/**
 * `String.normalize` in linear time. That sorts each run of marks in time with the square of its length, so a run
 * is first broken after every 30, as in the Stream-Safe Text Format (UAX #15 section 13). No language has longer ones.
 */
export function normalize(text: string, form: 'NFC' | 'NFKD' = 'NFC'): string {
  if (!/[^\0-\x7f]/.test(text)) return text;
  return text.replace(FULL_RUN, `$&${COMBINING_GRAPHEME_JOINER}`).normalize(form);
}
