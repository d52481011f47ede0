// The preview's frame runs no scripts and has another origin, so nothing can measure it. These match its style sheet.
const LINE_PX = 21;
const CHARACTER_PX = 8;
const MARGINS_PX = 32;
const PARAGRAPH_GAP_PX = 14;
const UNSIZED_IMAGE_PX = 300;

/** Longer HTML is not a short email, even with Outlook's style sheet. */
const MAX_LENGTH = 100_000;

// Each alternative may run to the end, so that a tag that is never closed costs one pass and not one for each.
const UNSEEN = /<!--[^]*?(?:-->|$)|<(style|script|title|xml)\b[^]*?(?:<\/\1|$)>?/gi;
const LINE_END = /<\/?(?:br|p|div|tr|li|h\d|hr|pre|blockquote|table)\b[^<>]*>/i;
const STATED_SPACE = /\b(?:(?<!line-|max-)height|padding|margin)(?:-top|-bottom)?\s?[:=]\s?["']?(\d{1,4})/gi;

const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

/** About how many pixels an email takes in a frame of this width, erring on the tall side. */
export function estimateHeight(html: string, width: number): number {
  if (html.length > MAX_LENGTH) return Infinity;
  const seen = html.replace(UNSEEN, '');
  const perLine = (width - MARGINS_PX) / CHARACTER_PX;
  const keepsLines = /<pre\b|white-space: ?pre/i.test(seen);
  let lines = count(seen, /<br\b/gi) / 2 + (keepsLines ? count(seen, /\n/g) : 0);
  for (const block of seen.split(LINE_END)) {
    const text = block.replace(/<[^<>]*>/g, '').replace(/\s+/g, ' ');
    lines += Math.ceil(text.trim().length / perLine);
  }
  let space =
    count(seen, /<(?:p|ul|ol|hr|table|blockquote)\b/gi) * PARAGRAPH_GAP_PX + count(seen, /<h\d/gi) * 2 * LINE_PX;
  for (const [, stated] of seen.matchAll(STATED_SPACE)) space += Number(stated);
  for (const [image] of seen.matchAll(/<img\b[^<>]*/gi))
    if (!/height\s?[:=]\s?["']?\d/i.test(image)) space += UNSIZED_IMAGE_PX;
  return Math.ceil(MARGINS_PX + (lines + 1) * LINE_PX + space);
}
