import { attributionAt } from './attribution';
import { headerBlockEnd } from './header-block';
import { isBlank, isQuoted, leadsIn, markerText, MAX_MARKER_LENGTH, nextFilled } from './lines';
import { FORWARDED_MESSAGE, ORIGINAL_MESSAGE } from './phrases';

interface SplitReply {
  /** The writer's lines: those above the first quote of the earlier email, and those after each one. */
  passages: string[][];
  /** What follows them, when its end cannot be told: a forwarded email, or an earlier one without quote marks. */
  rest?: { kind: 'forwarded' | 'earlier'; start: number };
}

const MAX_ATTRIBUTION_LINES = 8;

/** Where a mail program's introduction of the earlier email ends, if one starts at this line. */
function introductionAt(lines: readonly string[], at: number, above: string | undefined) {
  if (/^\W{2}/.test(lines[at] ?? '') && ORIGINAL_MESSAGE.test(markerText(lines[at]?.slice(0, MAX_MARKER_LENGTH)))) {
    return { end: headerBlockEnd(lines, nextFilled(lines, at + 1)) ?? at + 1, certain: true };
  }
  const headersEnd = headerBlockEnd(lines, at);
  const found = headersEnd === undefined ? attributionAt(lines, at) : { end: headersEnd, certain: true };
  // After "This is what I got:" comes something pasted, and the writer goes on below it.
  return found && { end: found.end, certain: found.certain && !leadsIn(above) };
}

/** Apple Mail puts the attribution inside the quote. */
function opensWithIntroduction(lines: readonly string[], at: number): boolean {
  const inside = lines.slice(at, at + MAX_ATTRIBUTION_LINES).map((line) => line.replace(/^ {0,3}> ?/, ''));
  const first = nextFilled(inside, 0);
  return isQuoted(lines[at + first]) && introductionAt(inside, first, undefined) !== undefined;
}

/** Most programs quote with ">", a few with "|" or with a name, as in "Ada>". */
function quoteStyleOf(line: string): ((other: string) => boolean) | undefined {
  if (isQuoted(line)) return isQuoted;
  const mark = /^(?:\|| {0,4}\p{L}{1,20}>)(?= )/u.exec(line)?.[0];
  return mark === undefined ? undefined : (other) => other.startsWith(mark);
}

function isFence(line: string): boolean {
  return line.startsWith('```');
}

/** Takes out the quotes that a mail program made. One that nothing introduces stays: the writer may have typed it. */
export function splitReply(lines: readonly string[]): SplitReply {
  let passage: string[] = [];
  const passages = [passage];
  const lastFence = lines.findLastIndex(isFence);
  let inCode = false;
  let above: string | undefined;
  /** Set once the earlier email has been introduced. */
  let isEarlier: ((line: string) => boolean) | undefined;

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    if (isFence(line)) inCode = !inCode && at < lastFence;

    if (!inCode && !isBlank(line)) {
      if (!isEarlier && FORWARDED_MESSAGE.test(markerText(line))) {
        return { passages, rest: { kind: 'forwarded', start: at } };
      }
      if (!isQuoted(line)) {
        const introduction = introductionAt(lines, at, above);
        const style = introduction && quoteStyleOf(lines[nextFilled(lines, introduction.end)] ?? '');
        if (introduction && style) {
          isEarlier = style;
          at = introduction.end - 1;
          continue;
        }
        if (introduction?.certain) return { passages, rest: { kind: 'earlier', start: at } };
      } else if (!isEarlier && !isQuoted(lines[at - 1]) && opensWithIntroduction(lines, at)) {
        isEarlier = isQuoted;
      }

      if (isEarlier?.(line)) {
        if (passage.length > 0 || passages.length === 1) passages.push((passage = []));
        above = undefined;
        continue;
      }
    }
    passage.push(line);
    if (!isBlank(line)) above = line;
  }
  return { passages };
}
