import { once } from 'node:events';
import net from 'node:net';
import { pipeline } from 'node:stream/promises';
import { expect, onTestFinished, test } from 'vitest';
import { message, openSmtp, sleep, startReceiver, until } from '@/tests/support';
import { startInstallation } from './support/installation';
import { startWorker } from './support/worker';

/** Passes answers on at 1 KB a second until `slowUntil`: never silent, so that no time-out of the client ends it. */
async function startSlowLink(port: number) {
  const link = { slowUntil: 0, url: '' };
  async function* trickle(answers: AsyncIterable<Buffer>) {
    for await (let rest of answers) {
      for (; rest.length > 1024 && Date.now() < link.slowUntil; rest = rest.subarray(1024))
        yield sleep(1000, rest.subarray(0, 1024));
      yield rest;
    }
  }
  const server = net.createServer((client) => {
    pipeline(client, net.connect(port, '127.0.0.1'), trickle, client).catch(() => {});
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return Object.assign(link, { url: `http://127.0.0.1:${(server.address() as net.AddressInfo).port}` });
}

test('time spent waiting for a slow store does not count against the limit on reading a message', async () => {
  const { s3, settings, connect, workers, stop } = await startInstallation({ workerCount: 1, redisAndS3: true });
  onTestFinished(stop);
  await workers[0]!.stop();
  const link = await startSlowLink(s3!.port);
  const worker = await startWorker({ ...settings, AWS_ENDPOINT_URL: link.url, MAILSLOT_READ_SECONDS: 1 });
  onTestFinished(worker.stop);
  await worker.ready();
  const receiver = await startReceiver();
  await connect('scans@example.com', { url: receiver.url });

  link.slowUntil = Date.now() + 6000;
  const smtp = await openSmtp(worker.port);
  const attachments = [{ fileName: 'scan.pdf', content: Buffer.alloc(2_000_000) }];
  await smtp.send('sender@example.org', 'scans@example.com', message({ attachments })).finally(smtp.close);
  const { json, at } = await until('its event', () => receiver.requests[0], 90);
  expect(at).toBeGreaterThan(link.slowUntil);
  expect(json.data.email.attachments).toMatchObject([{ file_name: 'scan.pdf', size_bytes: 2_000_000 }]);
});
