// Small files that really open, made here so that the package carries no binary.
import { crc32, deflateSync } from 'node:zlib';

type Colour = [red: number, green: number, blue: number];

function pngChunk(type: string, data: Buffer): Buffer {
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  chunk.writeUInt32BE(data.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

function png(width: number, height: number, colourAt: (x: number, y: number) => Colour): Buffer {
  // Eight bits for each of red, green and blue. Each row starts with its filter: none.
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const row = (y: number) => Buffer.from([0, ...Array.from({ length: width }, (_, x) => colourAt(x, y)).flat()]);
  const pixels = Buffer.concat(Array.from({ length: height }, (_, y) => row(y)));
  const chunks = [pngChunk('IHDR', header), pngChunk('IDAT', deflateSync(pixels)), pngChunk('IEND', Buffer.alloc(0))];
  return Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), ...chunks]);
}

/** Hills under an evening sun. */
export const landscapePng = () =>
  png(520, 180, (x, y) => {
    if (y > 140 + 14 * Math.sin(x / 60 + 2)) return [38, 84, 74];
    if (y > 110 + 22 * Math.sin(x / 85)) return [76, 132, 108];
    if (Math.hypot(x - 390, y - 70) < 30) return [255, 244, 214];
    return [250, 190 + Math.round(y / 4), 140 + Math.round(y / 3)];
  });

/** One page with these lines, which must be ASCII with no brackets. */
export function pdf(lines: string[]): Buffer {
  const text = `BT /F 14 Tf 24 TL 72 760 Td ${lines.map((line) => `(${line}) '`).join(' ')} ET`;
  const font = '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>';
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F ${font} >> >> >>`,
    `<< /Length ${text.length} >>\nstream\n${text}\nendstream`,
  ];
  let body = '%PDF-1.4\n';
  let index = 'xref\n0 5\n0000000000 65535 f \n';
  for (const [place, object] of objects.entries()) {
    index += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${place + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(`${body}${index}trailer\n<< /Size 5 /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`);
}

export function ordersCsv(rows: number): string {
  const row = (n: number) =>
    `${20_000 + n},SKU-${100 + ((n * 37) % 900)},${1 + (n % 5)},${(9 + (n % 80)).toFixed(2)}\n`;
  return `order,sku,quantity,price\n${Array.from({ length: rows }, (_, n) => row(n)).join('')}`;
}
