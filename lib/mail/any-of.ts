/** A group of alternatives for a regular expression, so that a long list of phrases can be written over several lines. */
export function anyOf(...alternatives: string[]): string {
  return `(?:${alternatives.join('|')})`;
}
