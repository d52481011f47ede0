import { once } from 'node:events';
import net from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { closeQueue, enqueue } from '@/lib/infra/queue';
import { until } from '@/tests/support';

const settings = vi.hoisted(() => ({ redisUrl: '', logLevel: 'silent' }));
vi.mock('@/lib/infra/config', () => ({ config: () => settings }));

test('a queue that is given up closes its connection, although a job has had no answer', async () => {
  const silent = net.createServer();
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void silent.close());
  settings.redisUrl = `redis://127.0.0.1:${(silent.address() as net.AddressInfo).port}`;

  enqueue({ kind: 'process' });
  const [socket] = (await once(silent, 'connection')) as [net.Socket];
  socket.resume();
  await closeQueue();
  expect(await until('the connection to close', () => socket.closed, 3)).toBe(true);
});
