import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { RateGate } from '@/worker/delivery/rate-gate';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('the first request passes at once, and the next after one gap of the present rate', () => {
  const gate = new RateGate();
  expect(gate.waitMs(4)).toBe(0);
  gate.pass(4);
  vi.advanceTimersByTime(50);
  expect([4, 1, 100, null].map((rate) => gate.waitMs(rate))).toEqual([200, 950, 0, 0]);
});

test('a late timer is made up for, and a long silence earns no burst', () => {
  const gate = new RateGate();
  gate.pass(10);
  vi.advanceTimersByTime(104);
  gate.pass(10);
  expect(gate.waitMs(10)).toBe(96);
  vi.advanceTimersByTime(60_000);
  gate.pass(10);
  expect(gate.waitMs(10)).toBe(90);
});
