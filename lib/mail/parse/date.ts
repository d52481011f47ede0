const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

/** Hours east of UTC: RFC 5322 section 4.3, and the other names that mean one zone only. */
const ZONES = new Map(
  Object.entries({
    ...{ ut: 0, utc: 0, gmt: 0, z: 0, est: -5, edt: -4, cst: -6, cdt: -5, mst: -7, mdt: -6, pst: -8, pdt: -7 },
    ...{ wet: 0, west: 1, bst: 1, cet: 1, cest: 2, met: 1, mest: 2, mez: 1, mesz: 2, eet: 2, eest: 3, msk: 3 },
    ...{ hkt: 8, sgt: 8, jst: 9, kst: 9, aest: 10, aedt: 11, nzst: 12, nzdt: 13, hst: -10, akst: -9, akdt: -8 },
  }),
);

const TIME = String.raw`(?<hour>\d\d?) ?[:.] ?(?<minute>\d\d?)(?: ?[:.] ?(?<second>\d\d?)(?:\.\d+)?)?(?: ?(?<half>[ap])m\b)?`;
const ZONE = String.raw` ?"?(?<zone>[a-z]+)? ?(?:(?<sign>[+-])(?<zoneHours>\d\d?):?(?<zoneMinutes>\d\d)?(?!\d))?`;
const WEEKDAY = String.raw`^(?:[^\s\d,]+,? ?)??`;
const MONTH = String.raw`(?<month>[a-z]{3})[a-z]*\.?`;
const YEAR = String.raw`(?<year>\d{2,4})`;

/** Only spellings with one meaning: `03/04/2026` has two. `Date.parse` would guess, and in the machine's zone. */
const SPELLINGS = [
  String.raw`${WEEKDAY}(?<day>\d\d?)[ -]?${MONTH}[ -]?${YEAR},? (?:at )?${TIME}${ZONE}`,
  String.raw`${WEEKDAY}${MONTH} (?<day>\d\d?),? ${YEAR},? (?:at )?${TIME}${ZONE}`,
  String.raw`${WEEKDAY}${MONTH} (?<day>\d\d?) ${TIME}${ZONE} (?<year>\d{4})$`,
  String.raw`${WEEKDAY}${MONTH} (?<day>\d\d?) ${TIME} (?<year>\d{4})${ZONE}`,
  String.raw`^(?<year>\d{4})[-/](?<month>\d\d)[-/](?<day>\d\d)[t ]${TIME}${ZONE}`,
].map((source) => new RegExp(source));

const MAX_DATE_LENGTH = 200;

/** A Date field as UTC to the second, or nothing when it is unreadable. A missing or unknown zone is UTC. */
export function readDate(field: string): string | undefined {
  const text = field
    .slice(0, MAX_DATE_LENGTH)
    .toLowerCase()
    .replace(/(?:\([^()]*\)|\s)+/g, ' ')
    .trim();
  for (const spelling of SPELLINGS) {
    const parts = spelling.exec(text)?.groups;
    if (parts) return toUtc(parts);
  }
  return undefined;
}

function toUtc(parts: Record<string, string | undefined>): string | undefined {
  const number = (name: string) => Number(parts[name] ?? 0);
  const month = MONTHS.indexOf(parts.month ?? '') + 1 || number('month');
  let year = number('year');
  if (parts.year!.length < 4) year += year < 50 ? 2000 : 1900;
  const hour = parts.half ? (number('hour') % 12) + (parts.half === 'p' ? 12 : 0) : number('hour');
  const local = new Date(Date.UTC(year, month - 1, number('day'), hour, number('minute')));
  const exists = local.getUTCMonth() === month - 1 && hour < 24 && number('minute') < 60 && number('second') <= 60;
  if (!exists || year < 1900 || year > 9998 || number('zoneHours') > 23 || number('zoneMinutes') > 59) return undefined;

  const minutesEast = parts.sign
    ? (parts.sign === '-' ? -1 : 1) * (number('zoneHours') * 60 + number('zoneMinutes'))
    : (ZONES.get(parts.zone ?? '') ?? 0) * 60;
  const time = local.getTime() + (Math.min(number('second'), 59) - minutesEast * 60) * 1000;
  return `${new Date(time).toISOString().slice(0, 19)}Z`;
}
