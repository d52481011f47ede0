import { anyOf } from '@/lib/mail/any-of';
import { isBlank, isRule, leadsIn, markerText } from './lines';

const SENT_FROM = new RegExp(
  anyOf(
    '^(?:this (?:message|e-?mail) was )?sent (?:from|via|with|using|by|on)|^from my|^get(?= \\[?(?:outlook|bluemail))',
    '^(?:diese nachricht wurde )?von(?= .* gesendet)|^gesendet (?:von|mit|über)|^outlook(?= (?:für|voor) )',
    '^envoyé (?:de|depuis|avec|à partir de)|^(?:obtenir|télécharge[rz]|obtener|obter(?: o)?|baix(?:e|ar) o|descargar|hent|få|hämta)(?= outlook)',
    '^enviado (?:desde|d[eoa]|via|a partir d[eo])|^inviato da|^(?:verzonden|verstuurd) (?:vanaf|vanuit|met|via)',
    '^sendt fra|^skickat från|^lähetetty|^wysłane z|^отправлено (?:с|из)',
  ) + '(?= )',
  'i',
);
const SENT_FROM_UNSPACED =
  /^(?:[\w -]{2,30}(?:から送信|を入手|を取得)|[发發]自我的 ?(?:[\w ]{2,20}|.{0,4}手[机機])|[从從]我的[\w ]{2,20}(?:发送|傳送)|(?:获取|取得) ?Outlook for \w+|나의 \w+에서 보냄)$/;
const DEVICE =
  /phone|ip[ao]d|android|blackberry|galaxy|samsung|huawei|pixel|xperia|mobi[el]|m[oó]vil|móvel|cell|celular|tablet|handy|outlook|mail|courrier|correo|windows|sparrow|spark|superhuman/i;
/** Besides names of products, all that such a line has in it. Any other word makes it the writer's own. */
const FILLER = new RegExp(
  `^${anyOf(
    'my|a|an|the|for|on|app|device|mobile|cell|(?:smart)?phone|tablet|wireless|network|mail|email|secure|windows',
    'i(?:phone|pad|pod|os)\\S*|android|galaxy|meinem|meiner|der|für|mit|gesendet|herunterladen|mon|ma|pour|appareil',
    'téléphone|mi|meu|minha|para|móvil|celular|teléfono|dispositivo|mijn|voor|downloaden|min|mit|til|för|mio|mojego|моего',
  )}$`,
  'i',
);
const LINK = /[<(]?https?:\/\/\S*/g;
const APOLOGY = /[,.;-]? (?:so )?(?:please )?(?:excuse|pardon|forgive) (?:\w+ ){0,4}(?:typo|brevity)\w*\.?$/i;

/** "Sent from my iPhone", but not "Sent from my iPhone, the upload fails". */
function isDeviceLine(line: string): boolean {
  const text = markerText(markerText(line).replace(LINK, '')).replace(/^[(<]+/, '');
  if (SENT_FROM_UNSPACED.test(text)) return true;
  if (!SENT_FROM.test(text) || !DEVICE.test(text)) return false;
  const words =
    text
      .replace(SENT_FROM, '')
      .replace(APOLOGY, '')
      .match(/[\p{L}\d]+/gu) ?? [];
  return words.every((word) => /[\p{Lu}\d]/u.test(word) || FILLER.test(word));
}

const MAX_SIGNATURE_LINES = 20;
const MAX_LINES_AFTER_DASHES = 10;
const POSTSCRIPT = /^\s*(?:P\.? ?[SD]\b|追伸)/i;

function readsAsSentence(line: string): boolean {
  const text = line.trim();
  if (text.endsWith('。')) return true;
  const words = text.slice(0, 400).split(/\s+/);
  const lowerCase = words.filter((word) => /^\p{Ll}+[,.!]?$/u.test(word)).length;
  return lowerCase >= (/[.!]$/.test(text) ? 2 : 5) && !isDeviceLine(text);
}

/**
 * "-- " starts a signature (RFC 3676 section 4.3). Its space is often lost, but people also type "--" between
 * paragraphs, so without the space what follows must look like a signature as well.
 */
function delimiterIndex(lines: readonly string[]): number | undefined {
  let found: number | undefined;
  let count = 0;
  let hasSentence = false;
  for (let at = lines.length - 1; at >= 0 && count <= MAX_SIGNATURE_LINES; at--) {
    const line = lines[at] ?? '';
    if (isBlank(line)) continue;
    // People add a last thought or question below their signature.
    if (POSTSCRIPT.test(line) || /[?？]$/.test(line.trimEnd()) || line.startsWith('```')) break;
    if (/^--[ \u00a0]$/.test(line)) found = at;
    else if (line.trim() === '--') {
      if (!hasSentence && count <= MAX_LINES_AFTER_DASHES && !leadsIn(lines[at - 1])) found = at;
    } else hasSentence ||= readsAsSentence(line);
    count++;
  }
  return found;
}

function withoutClosingLines(lines: readonly string[]): readonly string[] {
  const lastOwn = lines.findLastIndex((line) => !isBlank(line) && !isRule(line) && !isDeviceLine(line));
  return lines.slice(0, lastOwn + 1);
}

/** A passage without the signature at its end. A greeting and a name stay: the writer typed them. */
export function withoutSignature(lines: readonly string[]): readonly string[] {
  return withoutClosingLines(lines.slice(0, delimiterIndex(lines)));
}
