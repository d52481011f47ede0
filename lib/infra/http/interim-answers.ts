import { subscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';

const INTERIM = /^HTTP\/1\.\d 1/;
const TELLING_BYTES = 'HTTP/1.1 1'.length;
const END_OF_HEAD = /\r?\n\r?\n/;
/** For one request, so that an endless run of them cannot take the processor from other work. */
const MAX_INTERIM_BYTES = 64 * 1024;

const onRequest = new WeakMap<Socket, () => void>();
// Requests are not pipelined, so the first bytes after one has started are the start of its answer.
subscribe('undici:client:sendHeaders', (message) => onRequest.get((message as { socket: Socket }).socket)?.());

/**
 * Drops the 1xx answers that come before a final one, which a client must expect although it asked for none (RFC 9110,
 * section 15.2). undici hangs up on a 100, and has no option against that.
 */
export function skipInterimAnswers(socket: Socket): void {
  const push = socket.push.bind(socket);
  let awaitsFinal = false;
  let received = 0;
  let held: Buffer | undefined;
  onRequest.set(socket, () => {
    awaitsFinal = true;
    received = 0;
  });

  socket.push = (chunk: Buffer | null) => {
    if (!awaitsFinal || !chunk) return push(chunk);
    let rest = held ? Buffer.concat([held, chunk]) : chunk;
    held = undefined;
    while (rest.length >= TELLING_BYTES) {
      if (!INTERIM.test(rest.toString('latin1', 0, TELLING_BYTES))) {
        awaitsFinal = false;
        return push(rest);
      }
      const end = END_OF_HEAD.exec(rest.toString('latin1'));
      if (!end) break;
      rest = rest.subarray(end.index + end[0].length);
    }
    held = rest;
    received += chunk.length;
    if (received > MAX_INTERIM_BYTES) socket.destroy(new Error('Too many interim (1xx) answers'));
    return true;
  };
}
