import libmime from 'libmime';
import { cleanText } from '@/lib/mail/clean-text';
import { decodeText } from './charset';
import { htmlToText } from './html-to-text';
import type { Part } from './part';

/** A stretch of the body in the forms that the sender wrote. HTML is decoded only when it is asked for. */
export interface Passage {
  plain?: string;
  html?: () => string;
}

const META_CHARSET = /<meta\s[^<>]*?charset\s*=\s*["']?([\w:.-]+)/i;
const META_SEARCH_BYTES = 8192;

export const tidyText = (text: string) => cleanText(text).replaceAll('\r\n', '\n');

export function readPlain(bytes: Buffer, { charset, format, delsp }: Part['parameters']): string {
  const text = tidyText(decodeText(bytes, charset));
  return format?.toLowerCase() === 'flowed' ? libmime.decodeFlowed(text, delsp?.toLowerCase() === 'yes') : text;
}

export function readHtml(bytes: Buffer, charset?: string): string {
  return tidyText(decodeText(bytes, charset ?? META_CHARSET.exec(bytes.toString('latin1', 0, META_SEARCH_BYTES))?.[1]));
}

const hasWords = (text = '') => /\S/.test(text);

/** RFC 2046 section 5.1.4: of each form, the last alternative that has it. */
export function chooseAlternative(alternatives: Passage[][]): Passage[] {
  const having = (test: (passage: Passage) => boolean) => alternatives.findLast((passages) => passages.some(test));
  const rich = having(({ html }) => html !== undefined);
  // Apple Mail puts plain fragments among the HTML ones; the alternative that is all plain is the whole text.
  const plain =
    alternatives.findLast((all) => all.some(({ plain }) => hasWords(plain)) && all.every(({ html }) => !html)) ??
    having(({ plain }) => hasWords(plain)) ??
    having(({ plain }) => plain !== undefined);
  if (!plain || !rich) return plain ?? rich ?? [];
  return [{ plain: joinText(plain), html: () => joinHtml(rich) }];
}

export function joinText(passages: Passage[]): string {
  const texts = passages.map(({ plain = '', html }) => (html && !hasWords(plain) ? htmlToText(html()) : plain));
  if (texts.length === 1) return texts[0]!;
  // Some senders put both forms of the same words in a multipart/mixed.
  const squeezed = (index: number) => texts[index]?.replace(/\s+/g, '');
  const isRepeat = (index: number) =>
    passages[index]!.plain === undefined && !passages[index - 1]?.html && squeezed(index) === squeezed(index - 1);
  return texts.filter((text, index) => hasWords(text) && !isRepeat(index)).join('\n');
}

export function joinHtml(passages: Passage[]): string {
  return passages
    .filter(({ plain, html }) => html || hasWords(plain))
    .map(({ plain = '', html }) => html?.() ?? `<div style="white-space: pre-wrap">${escapeHtml(plain)}</div>`)
    .join('\n');
}

const escapeHtml = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
