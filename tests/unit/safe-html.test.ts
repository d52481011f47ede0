import { describe, expect, it } from 'vitest';
import { MAX_BASE_BYTES, MAX_INLINED_BYTES, safeHtml } from '@/lib/mail/safe-html';
import { safeHtmlHeaders } from '@/lib/mail/safe-html-headers';
import { MAX_ATTRIBUTES, MAX_DEPTH, MAX_TAGS } from '@/lib/mail/survey-html';

const LOGO = 'data:image/png;base64,AAAA';

function render(html: string, remoteImages = false, images = new Map([['logo@example.org', LOGO]])) {
  const inlineImages = new Map([...images].map(([id, url]) => [id, { url, length: url.length }]));
  const empty = safeHtml('', { remoteImages, inlineImages });
  return safeHtml(html, { remoteImages, inlineImages }).slice(empty.length);
}

describe('safeHtml', () => {
  it.each([
    '<script>alert(1)</script>',
    '<svg><script>alert(1)</script></svg>',
    '<iframe src="https://example.org">x</iframe>',
    '<meta http-equiv="refresh" content="0;https://example.org">',
    '<link rel="preconnect" href="https://example.org"><base href="https://example.org">',
    '<form action="https://example.org"><input name="password"></form>',
    '<object data="https://example.org"></object><video poster="https://example.org/a"></video>',
  ])('leaves nothing of %s', (html) => {
    expect(render(html)).toBe('');
  });

  it('keeps layout and drops handlers', () => {
    expect(render('<table width="600" onclick="x()"><tr><td style="color:red">Hi</td></tr></table>')).toBe(
      '<table width="600"><tr><td style="color:red">Hi</td></tr></table>',
    );
  });

  it('opens links in a new tab without a referrer, and shows where they lead', () => {
    expect(render('<a href=" https://example.org/a" target="_top" title="Your bank">x</a>')).toBe(
      '<a target="_blank" title="https://example.org/a" href="https://example.org/a" rel="noopener noreferrer">x</a>',
    );
  });

  it.each(['javascript:alert(1)', 'data:text/html,x', '/settings/team', '#top'])('unlinks %s', (href) => {
    expect(render(`<a href="${href}">x</a>`)).toBe('<a>x</a>');
  });

  it.each([
    '<img src="https://example.org/p.gif">',
    '<img src=" HTTP://example.org/p.gif">',
    '<img src="//example.org/p.gif">',
    '<table background="https://example.org/p.gif"></table>',
    '<p style="background:URL( \'https://example.org/p.gif\' )"></p>',
    '<style>p{background:url(https://example.org/p.gif)}</style>',
  ])('names the remote image of %s only on request', (html) => {
    expect(render(html)).not.toContain('example.org');
    expect(render(html, true)).toContain('://example.org/p.gif');
  });

  it('escapes what could end an address or start a comment in it', () => {
    expect(render(`<p style='background:url(&#39;//example.org/"<!--&#39;)'></p>`, true)).toContain(
      'example.org/%22%3C!--',
    );
  });

  it('never names an image of the dashboard itself', () => {
    expect(render('<img src="/v1/emails" srcset="/v1/emails 2x">', true)).toBe('<img />');
  });

  it('puts in cid: images, whatever their case and escaping', () => {
    expect(render('<img src="CID:Logo%40example.org"><img src="cid:100%">')).toBe(`<img src="${LOGO}" /><img />`);
  });

  it('bounds what one image named many times adds', () => {
    const large = new Map([['a', `data:image/png;base64,${'A'.repeat(MAX_INLINED_BYTES / 4)}`]]);
    expect(render('<img src="cid:a">'.repeat(100), false, large).length).toBeLessThan(MAX_INLINED_BYTES);
  });

  it.each([
    ['width=1920 height=1080', '1920/1080'],
    ['width=1920 height=1080 style="width:100%"', '1920/1080'],
    ['width=1920 height=1080 style="width:10in; HEIGHT: 2.5in"', '960/240'],
    ['style="max-width:90px;width:600px;line-height:9px;height:1px"', '600/1'],
    ['width=1920 height=1080 style="height:auto"', undefined],
    ['width=1920 height=1080 style="width:auto"', undefined],
    ['width="100%" height=40', undefined],
    ['width=1 height=20', undefined],
  ])('gives <img %s> the shape %s', (attributes, shape) => {
    expect(/height:auto;aspect-ratio:([^"]*)/.exec(render(`<img ${attributes}>`))?.[1]).toBe(shape);
  });

  it('keeps a page’s direction and language, and a list’s numbers', () => {
    const page = (html: string) => safeHtml(html, { remoteImages: false, inlineImages: new Map() });
    expect(page('<html dir="rtl" lang="he">')).toContain('<html lang="he" dir="rtl">');
    expect(page(`<html dir='"><b' lang='"><b'>`)).toContain('<html lang="">');
    expect(render('<ol reversed><li value="7">x</li></ol>')).toBe('<ol reversed><li value="7">x</li></ol>');
  });

  it('resolves addresses against the first <base>, under the same rules', () => {
    const html = '<base href="https://example.org/a/"><base href="https://example.net"><img src="p.gif">';
    expect(render(html)).toBe('<img />');
    expect(render(html, true)).toBe('<img src="https://example.org/a/p.gif" />');
    expect(render(`${html}<a href="../b">x</a>`)).toContain('href="https://example.org/b"');
    for (const base of ['javascript://x/', 'file:///c/', '/v1/'])
      expect(render(`<base href="${base}"><a href="b">x</a><img src="b">`, true)).toBe('<a>x</a><img />');
  });

  it('bounds what a long base adds', () => {
    const html = `<base href="https://example.org/${'a'.repeat(100_000)}/">${'<img src=b>'.repeat(1000)}`;
    expect(render(html, true).length).toBeLessThan(MAX_BASE_BYTES * 1.1);
  });

  it.each([
    ['logo.png', 'logo.png', undefined],
    ['my%20logo.png', 'mylogo.png', undefined],
    ['https://example.org/logo.png', 'https://example.org/logo.png', undefined],
    ['./files/logo.png', 'file:///C:/mail/files/logo.png', 'file:///C:/mail/page.htm'],
    ['https://example.org/logo.png', 'logo.png', 'https://example.org/'],
  ])('finds the image %s at the Content-Location %s', (src, location, base) => {
    const locatedImages = new Map([[location, { url: LOGO, length: LOGO.length }]]);
    const options = { remoteImages: true, inlineImages: new Map(), locatedImages, base };
    expect(safeHtml(`<img src="${src}">`, options)).toContain(`<img src="${LOGO}" />`);
  });

  it('keeps style sheets, with no way out of them', () => {
    expect(render('<style media="print"><!-- a > b{content:"<img>"} --></style>')).toBe(
      '<style>@media print{ a > b{content:"\\3c img>"} }</style>',
    );
    expect(render('<style media="</style><link>"></style>')).not.toContain('<link');
  });

  it('says so when the HTML is past a limit', () => {
    expect(render('<b>'.repeat(MAX_DEPTH + 1))).toContain('Read it as text');
    expect(render('<br>'.repeat(MAX_TAGS + 1))).toContain('Read it as text');
    expect(render(`<p ${'a '.repeat(MAX_ATTRIBUTES + 1)}>`)).toContain('Read it as text');
    expect(render('<p>line<br><img>'.repeat(MAX_DEPTH * 2))).not.toContain('Read it as text');
  });
});

it('lets the page run nothing, and load images only on request', () => {
  const policy = (remoteImages: boolean) => safeHtmlHeaders(remoteImages)['content-security-policy']!.split('; ');
  expect(policy(false)).toEqual(
    expect.arrayContaining([
      "default-src 'none'",
      'img-src data:',
      'sandbox allow-popups allow-popups-to-escape-sandbox',
    ]),
  );
  expect(policy(true).filter((rule) => !policy(false).includes(rule))).toEqual(['img-src data: https: http:']);
});
