import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable, pipeline } from 'node:stream';
import { until } from './until';

export interface Received {
  method: string;
  path: string;
  headers: Record<string, string>;
  body: Buffer;
  /** The parsed body, if it is JSON. */
  json?: any;
  /** When it arrived, as `Date.now()`. */
  at: number;
}

/** A status, or a whole answer. A handler that returns nothing must see to `response` itself. */
export type Answer = number | { status?: number; headers?: http.OutgoingHttpHeaders; body?: string | Buffer } | void;
export type Handler = (request: Received, response: http.ServerResponse) => Answer | Promise<Answer>;
export type Receiver = Awaited<ReturnType<typeof startReceiver>>;

/** A handler that never answers. */
export const hang: Handler = () => {};

/** A handler that says 200 and then sends a body without end. */
export const streamForever: Handler = (_request, response) => {
  const chunk = Buffer.alloc(16_384, 'x');
  const endless = new Readable({ read: () => void setImmediate(() => endless.push(chunk)) });
  pipeline(endless, response.writeHead(200), () => {});
};

/** A webhook receiver on loopback that records every request. Its `handler` may be replaced at any time. */
export async function startReceiver(handler: Handler = () => 200) {
  const server = http.createServer({ keepAliveTimeout: 600_000 }).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const requests: Received[] = [];
  const about = (emailId: string) => requests.filter(({ headers }) => headers['x-mlnd-inbound-email-id'] === emailId);

  const receiver = {
    port,
    url: `http://127.0.0.1:${port}/hook`,
    handler,
    requests,
    /** The requests so far that carry one email. */
    about,
    /** Waits for the first request that carries one email. */
    first: (emailId: string) => until(`the webhook of email ${emailId}`, () => about(emailId)[0]),
    /** Waits until `count` requests have come, in all or for one email, and gives them. */
    waitFor(count: number, emailId?: string) {
      const seen = () => (emailId ? about(emailId) : [...requests]);
      return until(`${count} webhook requests`, () => seen().length >= count && seen());
    },
    async stop() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };

  server.on('request', async (request, response) => {
    const chunks = await request.toArray().catch(() => undefined);
    if (!chunks) return; // The sender gave up half way.
    const headers = request.headers as Received['headers'];
    const body = Buffer.concat(chunks);
    const json = body.length > 0 && /json/.test(headers['content-type'] ?? '') ? JSON.parse(String(body)) : undefined;
    const received = { method: request.method!, path: request.url!, headers, body, json, at: Date.now() };
    requests.push(received);
    const answer = await receiver.handler(received, response);
    if (typeof answer === 'number') response.writeHead(answer).end();
    else if (answer) response.writeHead(answer.status ?? 200, answer.headers).end(answer.body);
  });
  return receiver;
}
