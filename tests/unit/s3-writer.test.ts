import { expect, test } from 'vitest';
import type { Connect } from '@/lib/infra/store/s3-client';
import { s3Writer } from '@/lib/infra/store/s3-writer';
import { sleep } from '@/tests/support/until';

const MB = 2 ** 20;
const piece = Buffer.alloc(5 * MB);

/** Writers on a client that only counts how many of its requests overlap. */
function countingWriters(count: number) {
  const requests = { open: 0, most: 0 };
  async function request() {
    requests.most = Math.max(requests.most, ++requests.open);
    await sleep(100);
    requests.open--;
    return { UploadId: 'upload', ETag: 'tag' };
  }
  const connect = (async () => new Proxy({}, { get: (_, name) => (name === 'then' ? undefined : request) })) as Connect;
  const writers = Array.from({ length: count }, (_, key) => s3Writer(connect, { Bucket: 'mail', Key: `${key}` }));
  return { writers, requests };
}

test('no more than 8 uploads run at once', async () => {
  const { writers, requests } = countingWriters(24);
  await Promise.all(writers.map((writer) => writer.write([piece, Buffer.alloc(1)]).then(writer.commit)));
  expect(requests.most).toBeGreaterThan(1);
  expect(requests.most).toBeLessThanOrEqual(8);
});

test('with 400 MB held, a new writer fails while the others go on, and each one that ends makes room', async () => {
  const { writers } = countingWriters(83);
  const [refused, second, third] = writers.splice(80);
  for (const writer of writers) await writer.write([piece]);
  await expect(refused!.write([Buffer.alloc(1)])).rejects.toThrow('Too many large messages');

  await writers[0]!.write([piece]);
  await writers[0]!.commit();
  await second!.write([piece]);
  await writers[1]!.abort();
  await third!.write([piece]);
  await Promise.all([...writers.slice(2), second!, third!].map((writer) => writer.abort()));
});
