/** V8 searches with tables for the last 250 characters of what it looks for, and compares the rest at every try. */
const MAX_NATIVE_LENGTH = 250;

/** `text.includes(part)` in linear time, for when a sender chooses both. A long part is found by Knuth-Morris-Pratt. */
export function contains(text: string, part: string): boolean {
  if (part.length <= MAX_NATIVE_LENGTH || part.length >= text.length) return text.includes(part);

  /** For each start of `part`, the length of the longest shorter start with which it also ends. */
  const borders = new Int32Array(part.length);
  function extend(matched: number, code: number): number {
    while (matched && part.charCodeAt(matched) !== code) matched = borders[matched - 1]!;
    return part.charCodeAt(matched) === code ? matched + 1 : 0;
  }
  for (let at = 1; at < part.length; at++) borders[at] = extend(borders[at - 1]!, part.charCodeAt(at));

  let matched = 0;
  for (let at = 0; at < text.length && matched < part.length; at++) matched = extend(matched, text.charCodeAt(at));
  return matched === part.length;
}
