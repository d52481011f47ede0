import { spellingsOfPart } from '@/lib/mail/address';
import { addressTerm, messageIdTerm, routeTerm } from './terms';
import { characterPairs, foldForSearch, isUnspaced, wordsOf, wordTerm } from './words';

const MAX_PIECES = 30;
const MIN_PREFIX_LENGTH = 3;

const exactTerm = (term: string) => `'${term.replace(/['\\]/g, '$&$&')}'`;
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
  const bare = (text: string) => text.replace(/^[<("']*(mailto:)?|[>)"',;:.]+$/gi, '');
  // Mail from before both spellings of a domain were indexed has only one. A plain word is not taken for a domain.
  const spellings = /[@.]|xn--/i.test(bare(piece)) ? spellingsOfPart(bare(piece)) : [piece];
  const asAddress = spellings
    .map((spelling) => bare(foldForSearch(spelling)))
    .filter((part) => part.length >= MIN_PREFIX_LENGTH)
    .map((part) => termsStarting(addressTerm(part)));
  return [`(${[asWords, ...asAddress].join(' | ')})`];
}

/** In PostgreSQL's tsquery syntax. An email is found by all of the parts together, or by the alternative. */
export interface Search {
  parts: string[];
  alternative?: string;
}

/** For what a person typed, among the emails that a route matched. */
export function searchFor(typed?: string, routeId?: string): Search | undefined {
  const ofRoute = routeId ? [exactTerm(routeTerm(routeId))] : [];
  if (!typed) return routeId ? { parts: ofRoute } : undefined;
  const pieces = typed.split(/\s+/).slice(0, MAX_PIECES);
  const parts = pieces.flatMap((piece, index) => pieceQuery(piece, index === pieces.length - 1));
  const asMessageId = [exactTerm(messageIdTerm(typed.replace(/^message-id:\s*/i, ''))), ...ofRoute];
  return parts.length
    ? { parts: [...parts, ...ofRoute], alternative: asMessageId.join(' & ') }
    : { parts: asMessageId };
}

export const toTsquery = ({ parts, alternative }: Search) =>
  parts.join(' & ') + (alternative ? ` | ${alternative}` : '');
