import punycode from 'punycode.js';

const INTERNATIONAL = /(?:^|\.)xn--|\P{ASCII}/iu;
const MAX_DOMAIN_LENGTH = 253;

const only = (letters: string) => new RegExp(`^[-0-9${letters}]+$`, 'u');
/** Without the phonetic and historic letters, many of which look like plain ones. */
const LATIN = only('a-zß-öø-ÿāăąćčďđēėęěğģīįķĺļľłńņňōőœŕřśşšţťūůűųźżžơưșț');
/** The mixtures that Unicode's TS 39 calls highly restrictive, and scripts that cannot pass for Latin. */
const UNLIKE_LATIN = [
  only('a-z\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー'),
  only('a-z\\p{sc=Han}\\p{sc=Hangul}'),
  ...['Arabic', 'Hebrew', 'Thai', 'Devanagari', 'Bengali', 'Tamil'].map((script) => only(`\\p{sc=${script}}`)),
];
/** A word in these can be made to look Latin, so it must have a letter that gives it away. */
const LIKE_LATIN = [
  { script: only('а-яёђєіїјљњћўџґ'), telling: /[бджзийлфцчшщыэюяёђєљњћџ]/ },
  { script: only('ά-ώ'), telling: /[δζθλξπσςφψ]/ },
];

function isHonest(label: string, isUnderAsciiEnding: boolean): boolean {
  if (!/\P{ASCII}/u.test(label) || LATIN.test(label) || UNLIKE_LATIN.some((script) => script.test(label))) return true;
  return LIKE_LATIN.some(({ script, telling }) => script.test(label) && (!isUnderAsciiEnding || telling.test(label)));
}

/** Both spellings of an international domain. Nothing for any other, or for one that no browser would take. */
function spellings(domain: string) {
  if (domain.length > MAX_DOMAIN_LENGTH || !INTERNATIONAL.test(domain) || /[^\w.\P{ASCII}-]/u.test(domain)) return;
  try {
    const ascii = new URL(`http://${domain}`).hostname;
    const unicode = punycode.toUnicode(ascii);
    return new URL(`http://${unicode}`).hostname === ascii ? { ascii, unicode } : undefined;
  } catch {
    return undefined;
  }
}

/** An address for people: its domain in Unicode, unless that could pass for another domain, when it is in `xn--` form. */
export function shownAddress(address: string): string {
  const at = address.lastIndexOf('@') + 1;
  const domain = at ? spellings(address.slice(at)) : undefined;
  if (!domain) return address;
  const labels = domain.unicode.split('.');
  const isUnderAsciiEnding = !/\P{ASCII}/u.test(labels.at(-1) ?? '');
  const isSafe = labels.every((label) => isHonest(label, isUnderAsciiEnding));
  return address.slice(0, at) + (isSafe ? domain.unicode : domain.ascii);
}

/** The same for two spellings of one address. */
export const addressKey = (address: string) => shownAddress(address).toLowerCase();
