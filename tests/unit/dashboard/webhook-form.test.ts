import { expect, test } from 'vitest';
import { toChanges, toValues, webhookValues } from '@/components/webhooks/form/webhook-values';
import { readWaits, writeWaits } from '@/components/webhooks/retry-words';
import { FORMAT_DEFAULTS } from '@/lib/contracts/webhook-fields';
import type { Webhook } from '@/lib/contracts/webhooks';

const stored = {
  name: 'Helpdesk',
  url: 'https://app.example.com/inbound',
  format: 'mailland',
  hasCredentials: true,
  headerNames: ['X-Token'],
  retrySchedule: [0, 90, 7200],
  timeoutSeconds: 10,
  maxInFlight: 5,
  ratePerSecond: 2,
} as Webhook;
const untouched = toValues(stored);

test.each([
  ['0, 30s, 5 Minutes; 1.5h,\n2 days,', [0, 30, 300, 5400, 172_800]],
  ['5', undefined],
  ['5ms', undefined],
  ['1h 30m', undefined],
  ['-5s', undefined],
  [' ', undefined],
])('the waits %j are read as %j', (text, seconds) => expect(readWaits(text)).toEqual(seconds));

test("every format's waits are read back as they were written", () => {
  for (const { retrySchedule } of Object.values(FORMAT_DEFAULTS))
    expect(readWaits(writeWaits(retrySchedule))).toEqual(retrySchedule);
});

test('only what was changed is sent', () => {
  expect(toChanges(untouched, stored)).toEqual({});
  expect(toChanges({ ...untouched, ratePerSecond: '', credentials: 'none', headers: [] }, stored)).toEqual({
    ratePerSecond: null,
    removeCredentials: true,
    headers: {},
  });
});

test('a new format brings its timeout, and leaves waits that were chosen', () => {
  expect(toChanges({ ...untouched, format: 'postmark' }, stored)).toEqual({
    format: 'postmark',
    timeoutSeconds: 60,
    retrySchedule: [0, 90, 7200],
  });
});

test('stored credentials and headers are not dropped silently when the URL names another server', () => {
  const problems = (url: string) => webhookValues(stored).safeParse({ ...untouched, url }).error?.issues;
  expect(problems('https://app.example.com/other')).toBeUndefined();
  expect(problems('https://new.example.com/inbound')).toMatchObject([
    { path: ['credentials'] },
    { path: ['headers', '0', 'value'] },
  ]);
});
