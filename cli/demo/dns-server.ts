import dgram from 'node:dgram';
import { once } from 'node:events';
import dnsPacket, { type Answer, type Question } from 'dns-packet';

export const RESPONSE_CODE = { noError: 0, serverFailure: 2, noSuchName: 3 };

/** `values` are in dns-packet's shape for the type that was asked for. No reply at all is undefined. */
export type LookUp = (name: string, type: string) => { code: number; values: unknown[]; ttl?: number } | undefined;

/** A TXT record is made of strings of up to 255 bytes, which a DKIM key exceeds. */
const wireData = ({ type }: Question, value: unknown) =>
  type === 'TXT' ? (String(value).match(/.{1,255}/gs) ?? ['']) : value;

function respond(query: Buffer, lookUp: LookUp): Buffer | undefined {
  const { id, questions: [question] = [] } = dnsPacket.decode(query);
  const found = question && lookUp(question.name.toLowerCase(), question.type);
  if (!found) return undefined;
  const { code, values, ttl = 300 } = found;
  return dnsPacket.encode({
    type: 'response',
    id,
    flags: dnsPacket.RECURSION_DESIRED | dnsPacket.RECURSION_AVAILABLE | code,
    questions: [question],
    answers: values.map((value) => ({ ...question, ttl, data: wireData(question, value) }) as Answer),
    // Without EDNS, a client takes no more than 512 bytes by UDP.
    additionals: [{ type: 'OPT', name: '.', udpPayloadSize: 4096 } as Answer],
  });
}

/** A DNS server on a free loopback port, which forwards nothing. */
export async function serveDns(lookUp: LookUp): Promise<dgram.Socket> {
  const socket = dgram.createSocket('udp4').unref();
  socket.on('message', (query, peer) => {
    try {
      const response = respond(query, lookUp);
      if (response) socket.send(response, peer.port, peer.address);
    } catch {
      // It was no DNS query.
    }
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  return socket;
}
