/** From `since` on, and before `until`. */
export interface Period {
  since: string | null;
  until: string | null;
}

/** As `<input type="date">` and `type="time"` have them, in the reader's zone. No time means the whole day. */
interface Inputs {
  day: string;
  time: string;
}

export function toMoment(end: keyof Period, { day, time }: Inputs): string | null {
  if (!day) return null;
  const date = new Date(`${day}T${time || '00:00'}`);
  // By the calendar, since a day may have 23 or 25 hours.
  if (end === 'until' && !time) date.setHours(24);
  return date.toISOString();
}

/** A period that ends at midnight is shown by its last day. */
function shown(end: keyof Period, moment: string) {
  const date = new Date(moment);
  const isWholeDay = new Date(date).setHours(0, 0, 0, 0) === date.getTime();
  return { isWholeDay, date: isWholeDay && end === 'until' ? new Date(date.getTime() - 1) : date };
}

export function toInputs(end: keyof Period, moment: string | null): Inputs {
  if (!moment) return { day: '', time: '' };
  const { date, isWholeDay } = shown(end, moment);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString();
  return { day: local.slice(0, 10), time: isWholeDay ? '' : local.slice(11, 16) };
}

function inWords(end: keyof Period, moment: string) {
  const { date, isWholeDay } = shown(end, moment);
  return date.toLocaleString(undefined, {
    month: 'short',
    day: 'numeric',
    ...(date.getFullYear() !== new Date().getFullYear() && { year: 'numeric' }),
    ...(!isWholeDay && { hour: 'numeric', minute: '2-digit' }),
  });
}

export function describePeriod({ since, until }: Period): string {
  const [from, to] = [since && inWords('since', since), until && inWords('until', until)];
  if (from && to) return from === to ? from : `${from} to ${to}`;
  return (from && `Since ${from}`) || (to && `Until ${to}`) || 'Any time';
}
