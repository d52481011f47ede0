import { hash } from 'node:crypto';

// 14 base-36 digits fit in 19 hex digits.
const EMAIL_DIGITS = 19;
const HALF = 7;
const HALF_RANGE = 36n ** BigInt(HALF);

/**
 * The same for the same email and `scope` (the webhook, and whatever tells its events apart).
 * It starts with the email's id in hex, so that finding an event's email takes no index.
 */
export function eventIdFor(emailId: string, ...scope: string[]): string {
  const number = BigInt(parseInt(emailId.slice(0, HALF), 36)) * HALF_RANGE + BigInt(parseInt(emailId.slice(HALF), 36));
  const tail = hash('sha256', `${emailId} ${scope.join(' ')}`).slice(0, 32 - EMAIL_DIGITS);
  return `evt_${number.toString(16).padStart(EMAIL_DIGITS, '0')}${tail}`;
}

export function emailIdOfEvent(eventId: string): string | undefined {
  if (!/^evt_[0-9a-f]{32}$/.test(eventId)) return undefined;
  return BigInt(`0x${eventId.slice(4, 4 + EMAIL_DIGITS)}`)
    .toString(36)
    .padStart(2 * HALF, '0');
}
