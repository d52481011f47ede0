import { expect, test } from 'vitest';
import { isAlive, sleep, startMailslot, until } from '@/tests/support';

/** Longer than a role may be silent. Nothing can be awaited here: the point is that nothing happens. */
const NAP_MS = 65_000;

test.concurrent('roles that have stopped answering are replaced', async ({ onTestFinished }) => {
  const mailslot = await startMailslot();
  onTestFinished(mailslot.stop);
  const { worker, web } = mailslot.pids();
  for (const pid of [worker, web]) process.kill(pid, 'SIGSTOP');
  await until('new roles', () => mailslot.pids().worker !== worker && mailslot.pids().web !== web, 120);
  expect(mailslot.output()).toContain('Killing worker, which has not answered for 60 s.');
  expect([worker, web].filter(isAlive)).toEqual([]);
  await mailslot.connect('support@example.com', { url: 'mailslot://test-receiver/ok' });
  await mailslot.send('support@example.com');
});

test.concurrent(
  'after the machine has slept, no role is killed, although they wake last',
  async ({ onTestFinished }) => {
    const mailslot = await startMailslot();
    onTestFinished(mailslot.stop);
    const pids = mailslot.pids();
    for (const pid of [pids.supervisor, pids.worker, pids.web]) process.kill(pid, 'SIGSTOP');
    await sleep(NAP_MS);
    process.kill(pids.supervisor, 'SIGCONT');
    await sleep(3000);
    for (const pid of [pids.worker, pids.web]) process.kill(pid, 'SIGCONT');
    await until('health', async () => (await mailslot.request('GET', '/v1/health')).ok);
    expect(mailslot.output()).not.toContain('Killing');
    expect(mailslot.pids()).toEqual(pids);
  },
);
