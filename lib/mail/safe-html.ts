import { unescape } from 'node:querystring';
import sanitizeHtml, { type Attributes } from 'sanitize-html';
import { surveyHtml, TooComplex } from './survey-html';

/** Counted at each use, since one image may be named thousands of times. */
export const MAX_INLINED_BYTES = 32 * 1024 * 1024;

interface SafeHtmlOptions {
  remoteImages: boolean;
  /** By Content-ID in lower case: what to write for an image, and the length of its `data:` URI in the final page. */
  inlineImages: ReadonlyMap<string, { url: string; length: number }>;
}

const TAGS = [...sanitizeHtml.defaults.allowedTags, ...'body img font center strike big tt del ins'.split(' ')];
const LAYOUT_ATTRIBUTES =
  'style class id dir lang title align valign width height border bgcolor background color face size cellpadding cellspacing colspan rowspan nowrap start type hidden';

// Mail is written for a white page, so it gets one in the dark theme too.
const HEAD =
  '<!doctype html><html lang=""><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Email</title>' +
  '<style>html{background:#fff;color:#18181d}body{margin:16px;font:14px/1.5 system-ui,sans-serif;overflow-wrap:break-word}' +
  'img{max-width:100%;object-fit:contain}pre{white-space:pre-wrap}' +
  'blockquote{margin:0 0 0 4px;padding-left:12px;border-left:2px solid #d0d0d7}</style>';

const CSS_URL = /url\(\s*(?:"([^"()]*)"|'([^'()]*)'|([^"'()\s]+))\s*\)/gi;

/** The sanitiser takes quadratic time over comments in an address, and a quote would end a CSS string. */
const escapeUrl = (url: string) => url.replace(/[<"]/g, encodeURIComponent);

/** Gives the address under which an image may be shown, or '' when it may not. */
function imageResolver({ remoteImages, inlineImages }: SafeHtmlOptions) {
  let room = MAX_INLINED_BYTES;
  return (written = '') => {
    const url = escapeUrl(written.trim());
    if (/^data:image\//i.test(url)) return url;
    if (/^(https?:)?\/\//i.test(url)) return remoteImages ? url.replace(/^\/\//, 'https://') : '';
    // RFC 2392 section 2: a cid URL is the Content-ID, percent-encoded.
    const image = /^cid:/i.test(url) && inlineImages.get(unescape(url.slice(4)).toLowerCase());
    if (!image || image.length > room) return '';
    room -= image.length;
    return image.url;
  };
}

function linkAttributes(href = ''): Attributes {
  // A relative link would point into the dashboard.
  if (!/^\s*(https?:\/\/|mailto:|tel:)/i.test(href)) return {};
  return { href: escapeUrl(href.trim()), title: href.trim(), target: '_blank', rel: 'noopener noreferrer' };
}

function sanitize(html: string, sheets: string[], options: SafeHtmlOptions): string {
  const resolveImage = imageResolver(options);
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
    },
    allowedSchemes: ['http', 'https', 'mailto', 'tel', 'data'],
    nonTextTags: ['script', 'style', 'textarea', 'option', 'title', 'xml', 'iframe', 'svg'],
    parseStyleAttributes: false,
    transformTags: {
      '*': (tagName, { href, src, background, style, ...rest }) => {
        const resolved = {
          src: resolveImage(src),
          background: resolveImage(background),
          style: resolveCss(style ?? ''),
        };
        const kept = Object.fromEntries(Object.entries(resolved).filter(([, value]) => value));
        return { tagName, attribs: { ...rest, ...kept, ...linkAttributes(href) } };
      },
    },
  });
  // The sanitiser would pass a style sheet's text on unescaped, so it drops them all and they are written anew.
  return sheets.map((css) => `<style>${resolveCss(css).replaceAll('<', '\\3c ')}</style>`).join('') + body;
}

/** A whole page that looks like the sender's HTML and can do nothing. Serve it with `safeHtmlHeaders`. */
export function safeHtml(html: string, options: SafeHtmlOptions): string {
  try {
    return HEAD + sanitize(html, surveyHtml(html), options);
  } catch (error) {
    if (!(error instanceof TooComplex)) throw error;
    return `${HEAD}<p>This email's HTML ${error.message}, so it is not shown. Read it as text instead.</p>`;
  }
}
