import { randomInt } from 'node:crypto';
import dgram from 'node:dgram';
import { once, type EventEmitter } from 'node:events';
import net from 'node:net';

const comesUp = (socket: EventEmitter) =>
  once(socket, 'listening').then(
    () => true,
    () => false,
  );

/**
 * A TCP port that stays free for the caller, even across a restart of its server. It lies below the range from which
 * the kernel hands out ports, and the UDP port of the same number is held to tell other test processes to keep off.
 */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(20_000, 32_000);
    const claim = dgram.createSocket('udp4').bind(port, '127.0.0.1').unref();
    if (await comesUp(claim)) {
      const probe = net.createServer().listen(port, '127.0.0.1');
      if (await comesUp(probe)) return once(probe.close(), 'close').then(() => port);
    }
    claim.close();
  }
}
