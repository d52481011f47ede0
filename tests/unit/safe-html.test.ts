import { describe, expect, it } from 'vitest';
import { MAX_INLINED_BYTES, safeHtml } from '@/lib/mail/safe-html';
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
