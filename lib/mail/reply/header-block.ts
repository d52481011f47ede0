import { anyOf } from '@/lib/mail/any-of';
import { isBlank, markerText } from './lines';

function field(...names: string[]): RegExp {
  return new RegExp(`^\\*{0,2}${anyOf(...names)} ?\\*{0,2}[:：]`, 'i');
}

const FROM = field(
  'from|von|de|van|fra|från|da|od|feladó|lähettäjä|kimden|от|від|από|expéditeur',
  '差出人|送信者|发件人|寄件者|寄件人|보낸 ?사람',
);
const DATE = field(
  'sent|date|gesendet|datum|envoyé(?: le)?|message du|enviad[oa](?: el| em)?|fecha|data|verzonden|sendt|dato|skickat|inviato',
  'wysłano|odesláno|elküldve|lähetetty|gönderildi|tarih|отправлено|дата|надіслано',
  '送信日時|日時|日付|发送时间|发送日期|日期|时间|寄件日期|傳送時間|보낸 ?날짜|날짜',
);
const TO = field(
  'to|an|à|a|pour|para|aan|til|till|do|komu|címzett|vastaanottaja|kime|кому|宛先|收件人|收件者|받는 ?사람',
);
const SUBJECT = field(
  'subject|betreff|objet|sujet|asunto|assunto|onderwerp|emne|ämne|oggetto|temat|předmět|tárgy|aihe|konu|тема',
  '件名|主 ?题|主旨|主題|제목',
);
const FIELDS = [FROM, DATE, TO, SUBJECT];

const MAX_LINES = 24;
/** Long lists of recipients wrap, and some programs leave a blank line after each field. */
const MAX_LINES_BETWEEN_FIELDS = 4;

/**
 * Finds the "From: … Sent: … To: … Subject: …" with which Outlook and its like start the earlier email,
 * and gives the line after it. A journey or a contact form has some of these fields, but not this mix of them.
 */
export function headerBlockEnd(lines: readonly string[], start: number): number | undefined {
  if (!/^[^:：]{1,24}[:：]/.test(lines[start] ?? '')) return undefined;
  const first = markerText(lines[start]);
  if (!FIELDS.some((pattern) => pattern.test(first))) return undefined;

  const found = new Map<RegExp, string>();
  let end = start;
  for (let at = start; at < start + MAX_LINES && at - end <= MAX_LINES_BETWEEN_FIELDS; at++) {
    const text = markerText(lines[at]?.slice(0, 200));
    const kind = FIELDS.find((pattern) => pattern.test(text));
    if (!kind) {
      // The block must not reach over the writer's own words: after a blank line, only a field may follow.
      if (text && isBlank(lines[at - 1] ?? '')) break;
      continue;
    }
    if (found.has(kind) || (at > end && !found.has(FROM))) break;
    found.set(kind, text);
    end = at + 1;
  }

  const from = found.get(FROM);
  const date = found.get(DATE) ?? '';
  if (from === undefined || !found.has(TO) || !/\d/.test(date)) return undefined;
  return found.has(SUBJECT) || (from.includes('@') && /\d[:.h]\d\d/.test(date)) ? end : undefined;
}
