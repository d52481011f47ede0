import { unescape } from 'node:querystring';
import sanitizeHtml, { type Attributes } from 'sanitize-html';
import { keepShape } from './image-shape';
import { surveyHtml, TooComplex, type Survey } from './survey-html';

/** Counted at each use, since one image may be named thousands of times. */
export const MAX_INLINED_BYTES = 32 * 1024 * 1024;

/** What a base may add to a page, since it is repeated in each relative address. */
export const MAX_BASE_BYTES = 4 * 1024 * 1024;
const MAX_RELATIVE_LENGTH = 4096;
/** RFC 2557 section 5: the base of a message that has none. */
const NO_BASE = 'thismessage:/';

/** What to write for an image, and the length of its `data:` URI in the final page. */
export interface InlineImage {
  url: string;
  length: number;
}

interface SafeHtmlOptions {
  remoteImages: boolean;
  /** By Content-ID in lower case. */
  inlineImages: ReadonlyMap<string, InlineImage>;
  /** By Content-Location. */
  locatedImages?: ReadonlyMap<string, InlineImage>;
  /** From the HTML part's header. A <base> goes before it. */
  base?: string;
}

const TAGS = [...sanitizeHtml.defaults.allowedTags, ...'body img font center strike big tt del ins'.split(' ')];
const LAYOUT_ATTRIBUTES =
  'style class id dir lang title align valign width height border bgcolor background color face size cellpadding cellspacing colspan rowspan nowrap start type hidden span hspace vspace clear noshade';

// Mail is written for a white page, so it gets one in the dark theme too.
const HEAD =
  '<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Email</title>' +
  '<style>html{background:#fff;color:#18181d}body{margin:16px;font:14px/1.5 system-ui,sans-serif;overflow-wrap:break-word}' +
  'img{max-width:100%;object-fit:contain}pre{white-space:pre-wrap}' +
  'blockquote{margin:0;margin-inline-start:4px;padding-inline-start:12px;border-inline-start:2px solid #d0d0d7}</style>';

function pageStart({ dir = '', lang = '' }: Partial<Survey>): string {
  const direction = /^(ltr|rtl|auto)$/i.test(dir) ? ` dir="${dir}"` : '';
  return `<!doctype html><html lang="${/^[a-z\d-]{1,35}$/i.test(lang) ? lang : ''}"${direction}>${HEAD}`;
}

const CSS_URL = /url\(\s*(?:"([^"()]*)"|'([^'()]*)'|([^"'()\s]+))\s*\)/gi;

/** The sanitiser takes quadratic time over comments in an address, and a quote would end a CSS string. */
const escapeUrl = (url: string) => url.replace(/[<"]/g, encodeURIComponent);

/** Makes addresses absolute here, as the page may have no <base> of its own. */
function urlResolver(base = NO_BASE) {
  let room = MAX_BASE_BYTES;
  return (written = '') => {
    const url = written.trim();
    if (!url || /^(#|[a-z][a-z\d+.-]*:)/i.test(url)) return url;
    if (url.startsWith('//')) return `https:${url}`;
    if (url.length > MAX_RELATIVE_LENGTH || (room -= base.length) < 0) return '';
    return URL.parse(url, base)?.href ?? '';
  };
}

/** Folding a header field puts spaces into an address, so none count. */
const locationKey = (url: string) => unescape(url).replace(/\s/g, '');

/** Gives the address under which an image may be shown, or '' when it may not. */
function imageResolver({ remoteImages, inlineImages, locatedImages, base }: SafeHtmlOptions, pageBase?: string) {
  const [inMessage, inPage] = [urlResolver(base), urlResolver(pageBase)];
  const located = new Map<string, InlineImage>();
  // Senders also repeat a relative address as it stands, whatever the base.
  for (const [location, image] of locatedImages ?? [])
    for (const url of [location, inMessage(location)]) if (url) located.set(locationKey(url), image);

  function inlineImage(written: string, url: string) {
    // RFC 2392 section 2: a cid URL is the Content-ID, percent-encoded.
    if (/^cid:/i.test(url)) return inlineImages.get(unescape(url.slice(4)).toLowerCase());
    return located.size ? (located.get(locationKey(url)) ?? located.get(locationKey(written))) : undefined;
  }

  let room = MAX_INLINED_BYTES;
  return (written = '') => {
    const url = escapeUrl(inPage(written));
    if (/^data:image\//i.test(url)) return url;
    const image = inlineImage(written, url);
    if (!image) return remoteImages && /^https?:\/\//i.test(url) ? url : '';
    if (image.length > room) return '';
    room -= image.length;
    return image.url;
  };
}

function linkAttributes(href: string): Attributes {
  // A link that is still relative would point into the dashboard.
  if (!/^(https?:\/\/|mailto:|tel:)/i.test(href)) return {};
  return { href: escapeUrl(href), title: href, target: '_blank', rel: 'noopener noreferrer' };
}

function sanitize(html: string, { sheets, base }: Survey, options: SafeHtmlOptions): string {
  const pageBase = (base && URL.parse(base.trim().replace(/^\/\//, 'https://'), options.base)?.href) || options.base;
  const resolveLink = urlResolver(pageBase);
  const resolveImage = imageResolver(options, pageBase);
  const resolveCss = (css: string) =>
    css.replace(CSS_URL, (_whole, double?: string, single?: string, bare?: string) => {
      const url = resolveImage(double ?? single ?? bare);
      return url ? `url("${url}")` : 'none';
    });

  const body = sanitizeHtml(html, {
    allowedTags: TAGS,
    allowedAttributes: {
      '*': LAYOUT_ATTRIBUTES.split(' '),
      a: ['href', 'target', 'rel'],
      img: ['src', 'alt'],
      li: ['value'],
      ol: ['reversed'],
      body: ['text', 'link', 'vlink'],
    },
    allowedSchemes: ['http', 'https', 'mailto', 'tel', 'data'],
    nonTextTags: ['script', 'style', 'textarea', 'option', 'title', 'xml', 'iframe', 'svg'],
    parseStyleAttributes: false,
    transformTags: {
      '*': (tagName, { href, src, background, style, ...rest }) => {
        const shape = tagName === 'img' && keepShape({ ...rest, style });
        const resolved = {
          src: resolveImage(src),
          background: resolveImage(background),
          style: [resolveCss(style ?? ''), shape].filter(Boolean).join(';'),
        };
        const kept = Object.fromEntries(Object.entries(resolved).filter(([, value]) => value));
        return { tagName, attribs: { ...rest, ...kept, ...linkAttributes(resolveLink(href)) } };
      },
    },
  });
  // The sanitiser would pass a style sheet's text on unescaped, so it drops them all and they are written anew.
  return sheets.map((css) => `<style>${resolveCss(css).replaceAll('<', '\\3c ')}</style>`).join('') + body;
}

/** A whole page that looks like the sender's HTML and can do nothing. Serve it with `safeHtmlHeaders`. */
export function safeHtml(html: string, options: SafeHtmlOptions): string {
  try {
    const survey = surveyHtml(html);
    return pageStart(survey) + sanitize(html, survey, options);
  } catch (error) {
    if (!(error instanceof TooComplex)) throw error;
    return `${pageStart({})}<p>This email's HTML ${error.message}, so it is not shown. Read it as text instead.</p>`;
  }
}
