import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

type Answer = [status: number, contentType: string, body: string];

const json = (status: number, body: object): Answer => [status, 'application/json', JSON.stringify(body)];
const BAD_GATEWAY: Answer = [502, 'text/html', '<html><body><h1>502 Bad Gateway</h1></body></html>'];

export type Receivers = Awaited<ReturnType<typeof startReceivers>>;

/** The applications that the demo's webhooks lead to, each under a path of one loopback server. */
export async function startReceivers() {
  let tickets = 4100;
  /** How many of its next requests the helpdesk fails. */
  const helpdesk = { failures: 0 };

  function answer(path: string | undefined, body: string): Answer {
    // Billing takes replays only, so that it stays a failing webhook and the Replay button still has its success.
    if (path === '/billing') return body.includes('"replay_of"') ? json(200, { booked: true }) : BAD_GATEWAY;
    if (path !== '/helpdesk') return json(200, { ok: true });
    if (helpdesk.failures === 0) return json(201, { ticket: ++tickets });
    helpdesk.failures--;
    return json(500, { error: 'Timed out waiting for a database connection' });
  }

  const server = http.createServer(async (request, response) => {
    const [status, contentType, body] = answer(request.url, await text(request).catch(() => ''));
    await sleep(randomInt(15, 120));
    response.writeHead(status, { 'content-type': contentType }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, helpdesk };
}
