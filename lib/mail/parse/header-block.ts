/** A field as it was sent: unfolded, one character for each byte. `key` is the name in lower case. */
export interface RawField {
  name: string;
  key: string;
  value: string;
}

/** RFC 5322 section 3.6.8, and the space before the colon of section 4.5. Files saved by editors start with a BOM. */
const FIELD_START = /(?:\xef\xbb\xbf)?([!-9;-~]+)[ \t]*:/y;
const WELL_KNOWN_FIELD =
  /^(from|to|cc|subject|date|message-id|mime-version|received|reply-to|return-path|content-[\w-]+|x-[\w-]+)[ \t]*:/gim;
const MBOX_SEPARATOR = /^>?From \S+ +\w{3},? .*\d:\d\d/;

/**
 * Reads the lines before a blank line as header fields. A line that is no field starts the body, unless well-known
 * fields follow it: then it is an mbox separator or a badly folded line. `length` is how much was header.
 */
export function readHeaderBlock(block: string): { fields: RawField[]; length: number } {
  const fields: RawField[] = [];
  let knownFieldAt = -1;
  let current: RawField | undefined;
  let at = 0;
  for (let next; at < block.length; at = next) {
    next = block.indexOf('\n', at) + 1 || block.length;
    let end = block[next - 1] === '\n' ? next - 1 : next;
    while (end > at && block[end - 1] === '\r') end--;

    if (current && (block[at] === ' ' || block[at] === '\t')) {
      current.value += ` ${block.slice(at + 1, end)}`;
      continue;
    }
    FIELD_START.lastIndex = at;
    const name = FIELD_START.exec(block)?.[1];
    if (name) {
      current = { name, key: name.toLowerCase(), value: block.slice(FIELD_START.lastIndex, end) };
      fields.push(current);
      continue;
    }
    const line = block.slice(at, end);
    if (MBOX_SEPARATOR.test(line)) continue;
    if (knownFieldAt < at) {
      WELL_KNOWN_FIELD.lastIndex = next;
      knownFieldAt = WELL_KNOWN_FIELD.exec(block)?.index ?? Infinity;
    }
    const isLostParameter = current?.key.startsWith('content-') && /^(boundary|charset|(file)?name)=/i.test(line);
    if (knownFieldAt === Infinity && !isLostParameter) break;
    // A trace field is never continued by what a sender wrote: the first ones are our own.
    if (current?.key === 'received') current = { name: '', key: '', value: '' };
    else if (current) current.value += ` ${line}`;
  }
  for (const field of fields) field.value = trimBlanks(field.value.replaceAll('\r', ' '));
  return { fields, length: at };
}

/** `trim` would also take byte A0, which ends many UTF-8 characters. */
function trimBlanks(value: string): string {
  let start = 0;
  let end = value.length;
  while (start < end && (value[start] === ' ' || value[start] === '\t')) start++;
  while (end > start && (value[end - 1] === ' ' || value[end - 1] === '\t')) end--;
  return value.slice(start, end);
}

export function fieldValue(fields: RawField[], key: string): string | undefined {
  return fields.find((field) => field.key === key && field.value)?.value;
}
