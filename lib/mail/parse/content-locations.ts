import { sizeOf, type RawMessage } from '@/lib/mail/parsed-email';
import { fieldValue } from './header-block';
import { headerCharsetOf } from './header-charset';
import { decodeHeaderText } from './header-text';
import { Allowance } from './limits';
import type { Part } from './part';
import { readRange } from './read-attachment';
import { scanParts } from './scanner';

/** The addresses that a message's parts claim to have come from (RFC 2557). Only the preview needs them. */
export async function readContentLocations(raw: RawMessage) {
  const root = await scanParts(readRange(raw, 0, sizeOf(raw)), new Allowance());
  const charset = headerCharsetOf(root);
  // Section 4.4: a long address is folded, and may be quoted or written as encoded words.
  const field = ({ fields }: Part, key: string) =>
    decodeHeaderText(fieldValue(fields, key) ?? '', charset).replace(/^"|"$|\s/g, '');

  /** By where the part's content starts in the message. */
  const locations = new Map<number, string>();
  /** What relative addresses in the HTML start from, unless it has a <base> (section 5). */
  let base: string | undefined;
  function visit(part: Part, inherited?: string) {
    const location = field(part, 'content-location');
    const own = [field(part, 'content-base'), location].find((url) => URL.canParse(url)) ?? inherited;
    if (part.isBody && part.type === 'text/html') base ??= own;
    if (location) locations.set(part.start, location);
    for (const child of part.children) visit(child, own);
  }
  visit(root);
  return { base, locations };
}
