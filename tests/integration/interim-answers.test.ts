import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { createGuardedAgent } from '@/lib/infra/http/guarded-agent';
import { post } from '@/lib/infra/http/post';

const CONTINUE = 'HTTP/1.1 100 Continue\r\n\r\n';
/** Its body must not be taken for another interim answer. */
const FINAL = `HTTP/1.1 200 OK\r\nContent-Length: ${CONTINUE.length}\r\n\r\n${CONTINUE}`;
const ACCEPTED = { status: 200, headers: { 'content-length': `${CONTINUE.length}` }, body: CONTINUE };

async function receiverThat(answer: (socket: Socket, request: http.IncomingMessage) => unknown) {
  const sockets = new Set<Socket>();
  const server = http.createServer(async (request) => {
    sockets.add(request.socket);
    await answer(request.socket, request.resume());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const agent = createGuardedAgent({ allowedNetworks: ['127.0.0.1/32'], resolve: async () => [] });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const send = (body = Buffer.from('x')) => post(agent, { url, headers: {}, body, timeoutSeconds: 20 });
  return { send, sockets };
}

test.each([
  CONTINUE,
  'HTTP/1.1 100 Continue\r\nServer: Microsoft-IIS/5.0\r\nContent-Length: 0\r\n\r\n',
  'HTTP/1.0 100 Continue\r\n\r\n',
  'HTTP/1.1 100\n\n',
  'HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: h2c\r\n\r\n',
  `${CONTINUE}HTTP/1.1 102 Processing\r\n\r\n${CONTINUE}`,
  'HTTP/1.1 103 Early Hints\r\nLink: </a.css>; rel=preload\r\n\r\n',
  'HTTP/1.1 199 Unknown\r\n\r\n',
])('%j is passed over, also on a connection that is used again', async (interim) => {
  const { send, sockets } = await receiverThat((socket) => socket.write(interim + FINAL));
  for (let round = 0; round < 4; round++) expect(await send()).toEqual(ACCEPTED);
  expect(sockets.size).toBeLessThan(4);
});

test('it may come a byte at a time', async () => {
  const { send } = await receiverThat(async (socket) => {
    for (const byte of CONTINUE + FINAL) await nextTurn(socket.write(byte));
  });
  expect(await send()).toEqual(ACCEPTED);
});

test('it may come while the request is still being sent', async () => {
  const { send } = await receiverThat(async (socket, request) => {
    socket.write(CONTINUE);
    await once(request, 'end');
    socket.write(FINAL);
  });
  expect(await send(Buffer.alloc(20_000_000))).toEqual(ACCEPTED);
});

test('it is no success by itself, however many there are', async () => {
  const hangsUp = await receiverThat((socket) => socket.end(CONTINUE));
  expect(await hangsUp.send()).toEqual({ error: expect.objectContaining({ code: 'UND_ERR_SOCKET' }) });
  const goesOn = await receiverThat((socket) => socket.write(CONTINUE.repeat(10_000)));
  expect((await goesOn.send()).error?.message).toBe('Too many interim (1xx) answers');
});
