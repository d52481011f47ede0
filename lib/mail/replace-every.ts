const SLICE_LENGTH = 64 * 1024;

/**
 * `replaceAll` for a text of megabytes. V8's own holds about 50 bytes for each match until it is done, so this goes
 * a slice at a time. Where a match can be longer than one character, `rest` is a sticky pattern for what may be left
 * of it at a cut, and the slice takes that in too.
 */
export function replaceEvery(text: string, pattern: string | RegExp, replacement: string, rest?: RegExp): string {
  if (typeof pattern === 'string' ? !text.includes(pattern) : text.search(pattern) < 0) return text;
  const slices: string[] = [];
  for (let start = 0, end; start < text.length; start = end) {
    end = start + SLICE_LENGTH;
    if (rest) {
      rest.lastIndex = end;
      if (rest.test(text)) end = rest.lastIndex;
    }
    slices.push(text.slice(start, end).split(pattern).join(replacement));
  }
  return slices.join('');
}
