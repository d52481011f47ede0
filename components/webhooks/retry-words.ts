import { formatDuration } from '@/lib/client/format';
import { plural } from '@/lib/contracts/counts';

const UNIT_SECONDS = { d: 86_400, h: 3600, m: 60, s: 1 };
const WAIT = /(\d+(?:\.\d+)?) *(?:(d)(?:ays?)?|(h)(?:ours?|rs?)?|(m)(?:in(?:ute)?s?)?|(s)(?:ec(?:ond)?s?)?)/;

/** "6 attempts over 1 h 21 min". */
export function describeSchedule(waits: number[]) {
  if (!waits.length) return 'One attempt, with no retries';
  const total = waits.reduce((sum, wait) => sum + wait, 0);
  return `${plural(waits.length + 1, 'attempt')} ${total ? `over ${formatDuration(total * 1000)}` : 'in a row'}`;
}

function writeWait(seconds: number) {
  const [unit, size] = Object.entries(UNIT_SECONDS).find(([, size]) => seconds && seconds % size === 0) ?? ['s', 1];
  return `${seconds / size}${unit}`;
}

/** "0s, 1m, 5m, 1h". */
export const writeWaits = (waits: number[]) => waits.map(writeWait).join(', ');

function readWait(text: string) {
  if (text === '0') return 0;
  const [whole, amount, ...units] = WAIT.exec(text) ?? [];
  const unit = units.find(Boolean) as keyof typeof UNIT_SECONDS;
  return whole === text ? Math.round(Number(amount) * UNIT_SECONDS[unit]) : NaN;
}

/** The seconds of each wait, or undefined if one cannot be read. A number needs its unit, as "5" could mean any. */
export function readWaits(text: string) {
  const parts = text.toLowerCase().split(/[,;\n]/);
  const waits = parts.flatMap((part) => (part.trim() ? readWait(part.trim()) : []));
  return waits.length && !waits.some(Number.isNaN) ? waits : undefined;
}
