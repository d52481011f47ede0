import { bytes } from './support';

export function uint32(value: number): Buffer {
  const buffer = Buffer.alloc(4);
  buffer.writeUInt32LE(value);
  return buffer;
}

export function uuencode(name: string, content: Buffer, zero = '`'): string {
  const digit = (value: number) => (value ? String.fromCharCode(32 + value) : zero);
  const lines = [`begin 644 ${name}`];
  for (let at = 0; at < content.length; at += 45) {
    const count = Math.min(45, content.length - at);
    const padded = Buffer.concat([content.subarray(at, at + count)], Math.ceil(count / 3) * 3);
    let line = digit(count);
    for (let index = 0; index < padded.length; index += 3) {
      const group = padded.readUIntBE(index, 3);
      line += [18, 12, 6, 0].map((shift) => digit((group >> shift) & 63)).join('');
    }
    lines.push(line);
  }
  return [...lines, zero, 'end', ''].join('\r\n');
}

export const TNEF = {
  codePage: 0x00069007,
  body: 0x0002800c,
  messageProperties: 0x00069003,
  fileStart: 0x00069002,
  fileTitle: 0x00018010,
  fileData: 0x0006800f,
  fileProperties: 0x00069005,
};

export function tnef(...attributes: [id: number, data: Buffer][]): Buffer {
  const framed = attributes.map(([id, data]) => {
    const level = [TNEF.codePage, TNEF.body, TNEF.messageProperties].includes(id) ? 1 : 2;
    const checksum = uint32(data.reduce((sum, byte) => sum + byte, 0) % 65536).subarray(0, 2);
    return bytes(Buffer.of(level), uint32(id), uint32(data.length), data, checksum);
  });
  return bytes(uint32(0x223e9f78), Buffer.of(1, 0), ...framed);
}

export const fileStart: [number, Buffer] = [TNEF.fileStart, Buffer.alloc(14)];
export const properties = (...list: Buffer[]) => bytes(uint32(list.length), ...list);
export const sized = (value: Buffer) => bytes(uint32(value.length), value, Buffer.alloc(-value.length & 3));
export const property = (tag: number, value: Buffer) => bytes(uint32(tag), uint32(1), sized(value));
export const unicode = (text: string) => Buffer.from(`${text}\0`, 'utf16le');

/** Compressed RTF with literals only, closed by the reference that marks the end. */
export function compressRtf(rtf: string): Buffer {
  const source = Buffer.from(rtf, 'latin1');
  const runs: Buffer[] = [];
  for (let at = 0; at <= source.length; at += 8) {
    const run = source.subarray(at, at + 8);
    const end = Buffer.alloc(2);
    end.writeUInt16BE(((207 + source.length) % 4096) << 4);
    runs.push(run.length === 8 ? bytes(Buffer.of(0), run) : bytes(Buffer.of(1 << run.length), run, end));
  }
  const data = Buffer.concat(runs);
  return bytes(uint32(data.length + 12), uint32(source.length), 'LZFu', uint32(0), data);
}

const definite = (tag: number, ...content: Buffer[]) =>
  bytes(Buffer.of(tag, 0x84), uint32(Buffer.concat(content).length).reverse(), ...content);
const indefinite = (tag: number, ...content: Buffer[]) => bytes(Buffer.of(tag, 0x80), ...content, Buffer.of(0, 0));
const pkcs7Oid = (last: number) => bytes(Buffer.from('06092a864886f70d0107', 'hex'), Buffer.of(last));

/** CMS around some content. With `pieceSize`, in the streamed BER that Outlook and Thunderbird write. */
export function cms(content: Buffer, { pieceSize = 0, isEncrypted = false } = {}): Buffer {
  const wrap = pieceSize ? indefinite : definite;
  const pieces: Buffer[] = [];
  for (let at = 0; pieceSize && at < content.length; at += pieceSize) {
    pieces.push(definite(0x04, content.subarray(at, at + pieceSize)));
  }
  const inner = wrap(0x30, pkcs7Oid(1), wrap(0xa0, pieceSize ? wrap(0x24, ...pieces) : definite(0x04, content)));
  const certificates = wrap(0xa0, wrap(0x30, definite(0x04, bytes('not content'))));
  const data = wrap(0x30, Buffer.of(2, 1, 1), wrap(0x31, wrap(0x30, pkcs7Oid(9))), inner, certificates, wrap(0x31));
  return wrap(0x30, pkcs7Oid(isEncrypted ? 3 : 2), wrap(0xa0, data));
}
