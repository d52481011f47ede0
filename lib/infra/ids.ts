import { randomInt } from 'node:crypto';

// An id is 14 base-36 digits: 8 of milliseconds, which last until 2109, and 6 that start at random and count up.
const EPOCH = Date.UTC(2020, 0, 1);
const TIME_DIGITS = 8;
const TAIL_DIGITS = 6;

let lastTime = 0;
let lastTail = 0;

/** The least id of that time: ids from then on are greater, earlier ones smaller. */
export function idFloor(time: Date | string | number): string {
  const elapsed = Math.min(Math.max(new Date(time).getTime() - EPOCH, 0), 36 ** TIME_DIGITS - 1);
  return elapsed.toString(36).padStart(TIME_DIGITS, '0');
}

/** Ids sort by time, which keeps index writes at one end and lets a primary key serve every list. */
export function newId(now = Date.now()): string {
  lastTail = now === lastTime ? lastTail + 1 : randomInt(36 ** TAIL_DIGITS - 1e6);
  lastTime = now;
  return idFloor(now) + lastTail.toString(36).padStart(TAIL_DIGITS, '0');
}
