import dgram from 'node:dgram';
import { once } from 'node:events';
import { isIP } from 'node:net';
import dnsPacket from 'dns-packet';
import ipaddr from 'ipaddr.js';

type OneOrMore<T> = T | T[];

/** Records by name. A PTR record may stand under the IP address itself. */
export type DnsRecords = Record<
  string,
  {
    TXT?: OneOrMore<string>;
    A?: OneOrMore<string>;
    AAAA?: OneOrMore<string>;
    PTR?: OneOrMore<string>;
    MX?: OneOrMore<string | { exchange: string; preference: number }>;
  }
>;

export type Dns = Awaited<ReturnType<typeof startDns>>;

const [NOERROR, SERVFAIL, NXDOMAIN] = [0, 2, 3];

/** The name that a client asks for: RFC 1035 section 3.5 and RFC 3596 section 2.5 for addresses. */
function questionName(key: string): string {
  if (!isIP(key)) return key.toLowerCase();
  const bytes = ipaddr.parse(key).toByteArray();
  if (bytes.length === 4) return `${bytes.reverse().join('.')}.in-addr.arpa`;
  return `${[...Buffer.from(bytes).toString('hex')].reverse().join('.')}.ip6.arpa`;
}

function wireData(type: string, value: any) {
  // A TXT record is made of strings of up to 255 bytes, which a DKIM key exceeds.
  if (type === 'TXT') return value.match(/.{1,255}/gs) ?? [''];
  return type === 'MX' && typeof value === 'string' ? { exchange: value, preference: 10 } : value;
}

/** A DNS server on loopback. Its `records`, `mode` and `ttl` may be changed at any time. */
export async function startDns(records: DnsRecords = {}) {
  const socket = dgram.createSocket('udp4').unref();
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  const { port } = socket.address();
  const dns = {
    port,
    /** As MAILSLOT_DNS_SERVERS takes it. */
    address: `127.0.0.1:${port}`,
    records: { ...records },
    mode: 'answer' as 'answer' | 'silent' | 'servfail',
    ttl: 300,
    queries: [] as { name: string; type: string }[],
    /** How many queries came, in all or for one name and type. */
    count: (name?: string, type?: string): number =>
      dns.queries.filter((query) => (!name || query.name === questionName(name)) && (!type || query.type === type))
        .length,
    stop: () => new Promise<void>((resolve) => socket.close(resolve)),
  };

  function lookUp(name: string, type: string) {
    if (dns.mode === 'servfail') return { code: SERVFAIL, values: [] };
    const entry: any = Object.entries(dns.records).find(([key]) => questionName(key) === name)?.[1];
    return { code: entry ? NOERROR : NXDOMAIN, values: [entry?.[type] ?? []].flat() };
  }

  socket.on('message', (bytes, peer) => {
    const { id, questions } = dnsPacket.decode(bytes);
    const { name, type } = questions[0];
    dns.queries.push({ name: name.toLowerCase(), type });
    if (dns.mode === 'silent') return;
    const { code, values } = lookUp(name.toLowerCase(), type);
    const answers = values.map((value) => ({ name, type, ttl: dns.ttl, data: wireData(type, value) }));
    const flags = dnsPacket.RECURSION_DESIRED | dnsPacket.RECURSION_AVAILABLE | code;
    // Without EDNS, a client takes no more than 512 bytes by UDP.
    const additionals = [{ type: 'OPT', name: '.', udpPayloadSize: 4096 }];
    const response = dnsPacket.encode({ type: 'response', id, flags, questions, answers, additionals });
    socket.send(response, peer.port, peer.address);
  });
  return dns;
}
