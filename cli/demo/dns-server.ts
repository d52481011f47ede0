import dgram from 'node:dgram';
import { once } from 'node:events';
import dnsPacket, { type Answer } from 'dns-packet';

/** By name and type, one record's data in dns-packet's shape. */
export type Zone = Map<string, Record<string, unknown>>;

const NO_SUCH_NAME = 3;

function respond(query: Buffer, zone: Zone): Buffer {
  const { id, questions = [] } = dnsPacket.decode(query);
  const { name, type } = questions[0]!;
  const records = zone.get(name.toLowerCase());
  const data = records?.[type];
  return dnsPacket.encode({
    type: 'response',
    id,
    flags: dnsPacket.RECURSION_DESIRED | dnsPacket.RECURSION_AVAILABLE | (records ? 0 : NO_SUCH_NAME),
    questions,
    answers: data ? [{ name, type, ttl: 300, data } as Answer] : [],
    // Without EDNS, a client takes no more than 512 bytes by UDP, and a DKIM key needs more.
    additionals: [{ type: 'OPT', name: '.', udpPayloadSize: 4096 } as Answer],
  });
}

/** Answers from this zone alone, on a free loopback port. Gives its address as MAILSLOT_DNS_SERVERS takes it. */
export async function serveDns(zone: Zone): Promise<string> {
  const socket = dgram.createSocket('udp4').on('message', (query, peer) => {
    try {
      socket.send(respond(query, zone), peer.port, peer.address);
    } catch {
      // It was no DNS query.
    }
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${socket.address().port}`;
}
