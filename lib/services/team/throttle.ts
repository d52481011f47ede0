import { RateLimiterPostgres } from 'rate-limiter-flexible';
import { ApiError } from '@/lib/contracts/errors';
import { throttledMessage } from '@/lib/contracts/sign-in';
import { createPool } from '@/lib/infra/db/pool';
import { singleton } from '@/lib/infra/singleton';
import { keyedDigest } from './tokens';

const WINDOW_SECONDS = 15 * 60;

/** Wrong passwords allowed in one window. One address cannot use up an account's share, so it locks nobody else out. */
const LIMITS = { address: 30, accountAtAddress: 5, account: 25, knownBrowser: 5, change: 5 };

/** Keys are cut to 20 bits, which bounds the table whatever strangers send. They cannot aim at a collision. */
const KEY_DIGITS = 5;

export type Budget = [kind: keyof typeof LIMITS, ...subject: string[]];

export class Throttled extends ApiError {
  constructor(readonly minutes: number) {
    super('too_many_requests', throttledMessage(minutes));
  }
}

const counters = singleton('throttle', () => {
  const pool = createPool(2);
  pool.options.allowExitOnIdle = true;
  return new RateLimiterPostgres({
    storeClient: pool,
    storeType: 'pool',
    tableName: 'sign_in_throttle',
    tableCreated: true,
    keyPrefix: 'password',
    points: Math.max(...Object.values(LIMITS)),
    duration: WINDOW_SECONDS,
  });
});

const keyOf = ([kind, ...subject]: Budget) => `${kind}:${keyedDigest(kind, ...subject).slice(0, KEY_DIGITS)}`;

/**
 * Runs a password check if each budget, in order, has a try left; else throws `Throttled`.
 * The try is counted first, so that guesses sent at the same time gain nothing, and is given back on success.
 */
export async function throttled(budgets: Budget[], check: () => Promise<boolean>): Promise<boolean> {
  for (const budget of budgets) {
    const { consumedPoints, msBeforeNext } = await counters().penalty(keyOf(budget));
    if (consumedPoints <= LIMITS[budget[0]]) continue;
    throw new Throttled(Math.max(Math.ceil(msBeforeNext / 60_000), 1));
  }
  if (!(await check())) return false;
  await Promise.all(budgets.map((budget) => counters().reward(keyOf(budget))));
  return true;
}
