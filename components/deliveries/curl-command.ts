import { BODY_FILE, type Attempt } from '@/lib/contracts/attempts';

/** A terminal acts on these when they are pasted, even between quotes, or shows the command in another order. */
const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}]/gu;

const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
const quoteLine = (text: string) => quote(text.replace(UNPRINTABLE, encodeURIComponent));

const toOctal = (character: string) =>
  Array.from(new TextEncoder().encode(character), (byte) => `\\0${byte.toString(8).padStart(3, '0')}`).join('');

/** printf is built into the shell, so the limit on an argument's length does not hold for it. */
function printBody(body: string) {
  if (body.search(UNPRINTABLE) < 0) return `printf %s ${quote(body)}`;
  return `printf %b ${quote(body.replaceAll('\\', '\\\\').replace(UNPRINTABLE, toOctal))}`;
}

/** A command for a POSIX shell that sends the same bytes again. Hidden header values stay as they are shown. */
export function curlCommand({ url, headers, body, bodyIsWhole }: Attempt['request']): string {
  const whole = bodyIsWhole ? body : null;
  return [
    `${whole === null ? '' : `${printBody(whole)} | `}curl --include --globoff --url ${quoteLine(url)}`,
    ...Object.entries(headers)
      .filter(([name]) => name.toLowerCase() !== 'content-length')
      .map(([name, value]) => `--header ${quoteLine(`${name}: ${value}`)}`),
    `--data-binary @${whole === null ? BODY_FILE : '-'}`,
  ].join(' \\\n  ');
}
