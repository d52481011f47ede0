import type { Socket } from 'node:net';
import { log } from '@/lib/infra/log';
import { PROXY_FAULTS, type ProxyFault } from '@/lib/services/refusals/proxy-faults';
import { parseProxyHeader } from './proxy-header';
import { refusal, type Reply } from './replies';

/** A balancer sends its header at once, and the sender behind it is waiting for our greeting. */
const HEADER_TIMEOUT_MS = 10_000;
const LINGER_MS = 1000;
/** Such a fault repeats with every connection. */
const LOG_EVERY_MS = 60_000;

const loggedAt = new Map<ProxyFault, number>();

/** A 421, so that senders keep their mail until the settings agree. */
export function proxyRefusal(fault: ProxyFault, remoteAddress: string, message: string): Promise<Reply> {
  if (performance.now() - (loggedAt.get(fault) ?? -Infinity) > LOG_EVERY_MS) {
    loggedAt.set(fault, performance.now());
    const { what, fix } = PROXY_FAULTS[fault];
    log().warn(`An SMTP connection was refused: ${remoteAddress} ${what}. ${fix}`);
  }
  return refusal({ remoteAddress }, fault, message);
}

/** Takes the PROXY header off a trusted proxy's connection. Calls back only if it is sound, with the client it names. */
export function readProxyHeader(socket: Socket, onHeader: (address?: string) => void): void {
  const balancer = (socket.remoteAddress ?? '').replace(/^::ffff:/, '');
  let bytes = Buffer.alloc(0);
  const timer = setTimeout(() => void refuse('No PROXY header came'), HEADER_TIMEOUT_MS);

  function stopReading() {
    clearTimeout(timer);
    socket.off('readable', read).off('close', stopReading);
  }

  async function refuse(problem: string) {
    stopReading();
    socket.resume();
    const reply = await proxyRefusal('no_proxy_header', balancer, `${problem}, please try again later`);
    if (socket.writable) socket.end(`${reply.responseCode} ${reply.message}\r\n`);
    setTimeout(() => socket.destroy(), LINGER_MS).unref();
  }

  function read() {
    for (let chunk: Buffer | null; (chunk = socket.read());) {
      const header = parseProxyHeader((bytes = Buffer.concat([bytes, chunk])));
      if (header === 'incomplete') continue;
      if (header === 'invalid') return void refuse('The PROXY header is not valid');
      stopReading();
      if (bytes.length > header.length) socket.unshift(bytes.subarray(header.length));
      return onHeader(header.address);
    }
  }

  // A health check may hang up or reset without a word, which is no fault.
  socket.on('readable', read).on('close', stopReading);
  socket.on('error', () => undefined);
}
