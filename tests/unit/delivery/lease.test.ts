import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Lease } from '@/worker/delivery/lease';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const leaseOn = (answer: () => Promise<boolean>) => new Lease({ take: answer, renew: answer, release: answer }, 10_000);

test('a lease is fresh for a fifth of its time', async () => {
  const lease = leaseOn(async () => true);
  expect([lease.isHeld, lease.isFresh]).toEqual([false, false]);
  await lease.confirm();
  vi.advanceTimersByTime(2000);
  expect([lease.isHeld, lease.isFresh]).toEqual([true, true]);
  vi.advanceTimersByTime(1);
  expect([lease.isHeld, lease.isFresh]).toEqual([true, false]);
});

test('the time counts from the question, since the answer may be late', async () => {
  const lease = leaseOn(async () => (vi.advanceTimersByTime(9000), true));
  expect([await lease.confirm(), lease.isFresh]).toEqual([true, false]);
});

test('after an error it is not held', async () => {
  const lease = leaseOn(vi.fn().mockResolvedValueOnce(true).mockRejectedValueOnce(new Error('away')));
  await lease.confirm();
  await expect(lease.confirm()).rejects.toThrow('away');
  expect(lease.isHeld).toBe(false);
});
