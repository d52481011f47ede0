const PIXELS_IN: Record<string, number> = { '': 1, px: 1, pt: 96 / 72, in: 96, cm: 96 / 2.54, mm: 96 / 25.4 };

/** A narrower image fits any frame, and is left as the sender styled it. */
const MIN_SHRUNK_WIDTH = 200;

function pixels(length = ''): number {
  const [, number, unit = ''] = /^(\d{0,6}\.?\d{1,6})([a-z]{2})?$/.exec(length.trim().toLowerCase()) ?? [];
  return Number(number) * (PIXELS_IN[unit] ?? NaN);
}

const DECLARATION = /(?:^|;)\s{0,99}(width|height)\s{0,9}:([^;!]{1,40})/gi;

/**
 * CSS that lowers an image's stated height when the frame makes it narrower. `height:auto` alone would follow the
 * file's shape, and make a square of a line that is drawn by stretching one pixel.
 */
export function keepShape({ width, height, style = '' }: Record<string, string | undefined>): string {
  const css: Record<string, string | undefined> = {};
  for (const [, name = '', value] of style.matchAll(DECLARATION)) css[name.toLowerCase()] = value;
  const fillsItsBox = css.width?.includes('%') && !css.height;
  const [across, down] = [pixels(fillsItsBox ? width : (css.width ?? width)), pixels(css.height ?? height)];
  return across >= MIN_SHRUNK_WIDTH && down > 0
    ? `height:auto;aspect-ratio:${+across.toFixed(2)}/${+down.toFixed(2)}`
    : '';
}
