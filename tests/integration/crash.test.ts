import { expect, onTestFinished, test } from 'vitest';
import { sleep, startMailslot, startReceiver, until } from '@/tests/support';
import { sendMany } from '@/tests/support/send-many';

test('after a SIGKILL of the worker under load, every email that got a 250 is delivered', async () => {
  const mailslot = await startMailslot({ env: { MAILSLOT_TAKEOVER_SECONDS: 2 } });
  onTestFinished(mailslot.stop);
  const receiver = await startReceiver(() => sleep(20, 200));
  await mailslot.connect('support@example.com', { url: receiver.url });

  const accepted: string[] = [];
  const sending = sendMany(mailslot, 'support@example.com', 50_000, accepted);
  await until('the load to build up', () => accepted.length > 1000 && receiver.requests.length > 100, 60);
  process.kill(mailslot.pids().worker, 'SIGKILL');
  await sending;

  const delivered = () => new Set(receiver.requests.map(({ json }) => json.data.email.id));
  expect(delivered().size).toBeLessThan(accepted.length);
  await until('every accepted email', () => delivered().isSupersetOf(new Set(accepted)), 60);

  expect(new Set(receiver.requests.map(({ json }) => json.event_id)).size).toBe(delivered().size);
  // An attempt that the crash cut short is not counted.
  expect(new Set(receiver.requests.map(({ headers }) => headers['x-mlnd-attempt']))).toEqual(new Set(['1']));
}, 150_000);
