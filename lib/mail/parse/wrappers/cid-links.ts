import { MAX_PARTS } from '@/lib/mail/parse/limits';

const CID_LINK = /cid:([^\s"<>]{1,4096})/g;

/**
 * Gives a test of whether some `cid:` link in the HTML starts with a Content-ID. The HTML is read once, since
 * searching it for each file would take time with the size of the one times the number of the other.
 */
export function cidLinksIn(html: string): (contentId: string) => boolean {
  const found = new Set<string>();
  for (const [, link] of html.matchAll(CID_LINK)) {
    // Links in one style attribute may have no space between them.
    for (const part of link!.split('cid:')) found.add(part);
    if (found.size >= MAX_PARTS) break;
  }
  const links = [...found].sort();

  return (contentId) => {
    // Of the links that start with the id, one is the first that does not sort before it.
    let low = 0;
    for (let high = links.length; low < high;) {
      const middle = (low + high) >> 1;
      if (links[middle]! < contentId) low = middle + 1;
      else high = middle;
    }
    return links[low]?.startsWith(contentId) ?? false;
  };
}
