import dgram from 'node:dgram';
import { once } from 'node:events';
import dnsPacket, { type Answer } from 'dns-packet';

/** By name and type, one record's data or several: text for TXT, and otherwise in dns-packet's shape. */
export type Zone = Map<string, Record<string, unknown>>;

/** What is known of a name: its records by type, undefined if there is no such name, or a way to fail. */
type Finding = Record<string, unknown> | undefined | 'servfail' | 'silent';
type LookUp = (name: string, type: string) => Finding;

const [NOERROR, SERVFAIL, NXDOMAIN] = [0, 2, 3];

/** A TXT record is made of strings of up to 255 bytes, which a DKIM key exceeds. */
const wireData = (type: string, value: unknown) =>
  type === 'TXT' ? (String(value).match(/.{1,255}/gs) ?? ['']) : value;

function respond(query: Buffer, lookUp: LookUp, ttl: number): Buffer | undefined {
  const { id, questions = [] } = dnsPacket.decode(query);
  const { name, type } = questions[0]!;
  const found = lookUp(name.toLowerCase(), type);
  if (found === 'silent') return undefined;
  const [code, data] = found === 'servfail' ? [SERVFAIL] : [found ? NOERROR : NXDOMAIN, found?.[type]];
  return dnsPacket.encode({
    type: 'response',
    id,
    flags: dnsPacket.RECURSION_DESIRED | dnsPacket.RECURSION_AVAILABLE | code,
    questions,
    answers: [data ?? []].flat().map((value) => ({ name, type, ttl, data: wireData(type, value) }) as Answer),
    // Without EDNS, a client takes no more than 512 bytes by UDP, and a DKIM key needs more.
    additionals: [{ type: 'OPT', name: '.', udpPayloadSize: 4096 } as Answer],
  });
}

/** Answers from `lookUp` alone, on a free loopback port. Its `ttl` may be changed at any time. */
export async function serveDns(lookUp: LookUp) {
  const socket = dgram.createSocket('udp4').unref();
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  const { port } = socket.address();
  const server = {
    port,
    /** As MAILSLOT_DNS_SERVERS takes it. */
    address: `127.0.0.1:${port}`,
    ttl: 300,
    stop: () => new Promise<void>((resolve) => socket.close(resolve)),
  };
  socket.on('message', (query, peer) => {
    try {
      const response = respond(query, lookUp, server.ttl);
      if (response) socket.send(response, peer.port, peer.address);
    } catch {
      // It was no DNS query.
    }
  });
  return server;
}
