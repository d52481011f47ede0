import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

/** Without an `address`, the balancer speaks for itself, as in a health check. */
export type ProxyHeader = { length: number; address?: string } | 'incomplete' | 'invalid';

// Section numbers are those of HAProxy's proxy-protocol.txt.
const V1_START = Buffer.from('PROXY ');
const V2_START = Buffer.from('\r\n\r\n\0\r\nQUIT\n');
/** Section 2.1 allows 107 bytes. */
const MAX_V1_LENGTH = 1024;
const V2_FIXED_LENGTH = 16;
const [V2_LOCAL, V2_PROXY] = [0x20, 0x21];
/** By address family. The others, unspecified and Unix sockets, name no client. */
const ADDRESS_BYTES: Record<number, number> = { 1: 4, 2: 16 };

const startsWith = (bytes: Buffer, start: Buffer) => start.equals(bytes.subarray(0, start.length));

export const startsAsProxyHeader = (bytes: Buffer) => startsWith(bytes, V1_START) || startsWith(bytes, V2_START);

/** Section 2.1: a line of text. */
function parseV1(bytes: Buffer): ProxyHeader {
  const length = bytes.subarray(0, MAX_V1_LENGTH).indexOf('\n') + 1;
  if (!length) return bytes.length < MAX_V1_LENGTH ? 'incomplete' : 'invalid';
  const [, family, address = '', destination] = bytes.toString('latin1', 0, length).trim().split(' ');
  if (family === 'UNKNOWN') return { length };
  return isIP(address) && destination ? { length, address } : 'invalid';
}

/** Section 2.2: binary. What follows the addresses, such as AWS's endpoint id, is skipped. */
function parseV2(bytes: Buffer): ProxyHeader {
  if (bytes.length < V2_FIXED_LENGTH) return 'incomplete';
  const command = bytes.readUInt8(12);
  if (command !== V2_LOCAL && command !== V2_PROXY) return 'invalid';
  const length = V2_FIXED_LENGTH + bytes.readUInt16BE(14);
  if (bytes.length < length) return 'incomplete';
  const size = ADDRESS_BYTES[bytes.readUInt8(13) >> 4];
  if (command === V2_LOCAL || !size) return { length };
  if (length < V2_FIXED_LENGTH + 2 * size + 4) return 'invalid';
  const source = ipaddr.fromByteArray([...bytes.subarray(V2_FIXED_LENGTH, V2_FIXED_LENGTH + size)]);
  return { length, address: ipaddr.process(source.toString()).toString() };
}

/** Reads the header, of either version, from a connection's first bytes. */
export function parseProxyHeader(bytes: Buffer): ProxyHeader {
  if (startsWith(bytes, V1_START)) return parseV1(bytes);
  if (startsWith(bytes, V2_START)) return parseV2(bytes);
  return startsWith(V1_START, bytes) || startsWith(V2_START, bytes) ? 'incomplete' : 'invalid';
}
