import { addressTerm, messageIdTerm } from './terms';
import { characterPairs, foldForSearch, isUnspaced, wordsOf, wordTerm } from './words';

const MAX_PIECES = 30;
const MIN_PREFIX_LENGTH = 3;

export const exactTerm = (term: string) => `'${term.replace(/['\\]/g, '$&$&')}'`;
const termsStarting = (start: string) => `${exactTerm(start)}:*`;

function wordQuery(text: string, mayBeUnfinished: boolean): string {
  if (!isUnspaced(text))
    return (mayBeUnfinished && text.length >= MIN_PREFIX_LENGTH ? termsStarting : exactTerm)(wordTerm(text));
  const pairs = characterPairs(text).slice(0, -1);
  return pairs.length ? pairs.map(exactTerm).join(' & ') : termsStarting(text);
}

/** What was typed between two spaces is either words, or a part of an address. */
function pieceQuery(piece: string, isLast: boolean): string[] {
  const words = [...new Set(wordsOf(piece))];
  if (!words.length) return [];
  const asWords = words.map((word) => wordQuery(word, isLast && words.length === 1)).join(' & ');
  const part = foldForSearch(piece).replace(/^[<("']*(mailto:)?|[>)"',;:.]+$/g, '');
  return [part.length < MIN_PREFIX_LENGTH ? `(${asWords})` : `(${asWords} | ${termsStarting(addressTerm(part))})`];
}

/** PostgreSQL's tsquery for what a person typed: all of it must be found. */
export function searchQuery(typed: string): string {
  const pieces = typed.split(/\s+/).slice(0, MAX_PIECES);
  const all = pieces.flatMap((piece, index) => pieceQuery(piece, index === pieces.length - 1)).join(' & ');
  const asMessageId = exactTerm(messageIdTerm(typed.replace(/^message-id:\s*/i, '')));
  return all ? `${all} | ${asMessageId}` : asMessageId;
}
