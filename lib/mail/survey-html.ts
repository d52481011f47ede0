import { Parser } from 'htmlparser2';
import { formatCount } from '@/lib/contracts/counts';

/** Far above what a long newsletter has. The parser's time grows with the tags times the depth. */
export const MAX_TAGS = 200_000;
export const MAX_ATTRIBUTES = 200_000;
export const MAX_DEPTH = 1000;

/** What making HTML safe rewrites, at about 50 bytes of memory for each. */
const REWRITTEN = /[>&"]|url\(/gi;
export const MAX_REWRITES = 1_000_000;

/** Its message goes on from "This email's HTML". */
export class TooComplex extends Error {}

function checkLimit(count: number, limit: number, what: string) {
  if (count > limit) throw new TooComplex(`has more than ${formatCount(limit)} ${what}`);
}

/** What the sanitiser drops, and the page still needs. */
export interface Survey {
  /** The text of each style sheet. */
  sheets: string[];
  /** Of the <html> tag. */
  dir?: string;
  lang?: string;
  /** The first <base>'s address. */
  base?: string;
}

/** Throws TooComplex when the HTML would take too long to make safe. */
export function surveyHtml(html: string): Survey {
  // Counted here, as the parser does not report a closing tag that closes nothing.
  for (let tags = 1, at = html.indexOf('<'); at >= 0; at = html.indexOf('<', at + 1))
    checkLimit(tags++, MAX_TAGS, 'tags');
  const rewrites = html.length > MAX_REWRITES ? html.matchAll(REWRITTEN) : [].values();
  for (let count = 1; !rewrites.next().done; count++) checkLimit(count, MAX_REWRITES, 'special characters');

  const sheets: { css: string; media?: string }[] = [];
  let openSheet: (typeof sheets)[number] | undefined;
  const found: Omit<Survey, 'sheets'> = {};
  let attributes = 0;
  let depth = 0;
  const parser = new Parser(
    {
      onattribute: () => checkLimit(++attributes, MAX_ATTRIBUTES, 'attributes'),
      onopentag(name, { media, dir, lang, href }) {
        checkLimit(++depth, MAX_DEPTH, 'tags inside each other');
        if (name === 'style') sheets.push((openSheet = { css: '', media }));
        if (name === 'base') found.base ??= href?.replaceAll('&amp;', '&');
        if (name !== 'html') return;
        found.dir ??= dir;
        found.lang ??= lang;
      },
      ontext(text) {
        if (openSheet) openSheet.css += text;
      },
      onclosetag() {
        depth--;
        openSheet = undefined;
      },
    },
    { decodeEntities: false },
  );
  parser.end(html);

  const texts = sheets.map(({ css, media }) => {
    // Mail programs still wrap their CSS in an HTML comment.
    const rules = css.replace(/<!--|-->/g, '');
    return media ? `@media ${media}{${rules}}` : rules;
  });
  return { ...found, sheets: texts };
}
