import { randomBytes, randomInt } from 'node:crypto';
import { toData } from '@/tests/support/smtp';

export type Mix = 'small' | 'mixed' | 'large';

const SYLLABLES =
  'ba be bi co cu da de di el en fa fo ge ha in ka la le lo ma me mi na ne no or pa po ra re ri sa se so ta te ti to un ve wa zé'.split(
    ' ',
  );
const VOCABULARY_SIZE = 30_000;

/** The word of a rank. As in real text, common words are short, and a word's frequency falls with its rank (Zipf's law). */
export function wordOfRank(rank: number): string {
  let word = '';
  for (let rest = rank; rest > 0; rest = Math.floor(rest / SYLLABLES.length))
    word += SYLLABLES[rest % SYLLABLES.length];
  return word;
}

const prose = (count: number) =>
  Array.from({ length: count }, () => wordOfRank(Math.floor(VOCABULARY_SIZE ** Math.random()))).join(' ');
const base64 = (bytes: Buffer) => bytes.toString('base64').replace(/.{76}/g, '$&\n');

const ENCODERS: Record<string, (text: string) => string> = {
  '8bit': (text) => text,
  base64: (text) => base64(Buffer.from(text)),
  'quoted-printable': (text) =>
    text
      .replace(/.{60}(?=.)/g, '$&\0')
      .replaceAll('=', '=3D')
      .replaceAll('é', '=C3=A9')
      .replaceAll('\0', '=\n'),
};

function body(paragraphs: number, attachmentBytes = 0): Buffer {
  const texts = Array.from({ length: paragraphs }, () => prose(randomInt(30, 70)));
  const [encoding, encode] = Object.entries(ENCODERS)[randomInt(3)]!;
  const part = (type: string, text: string) =>
    `Content-Type: text/${type}; charset=utf-8\nContent-Transfer-Encoding: ${encoding}\n\n${encode(text)}\n`;
  const plain = part('plain', texts.join('\n\n'));
  const blocks = texts.map(
    (text) =>
      `<div style="margin:0 0 12px;color:#333"><p>${text}</p><a href="https://example.com/${randomInt(1e9)}">Open</a></div>\n`,
  );
  const html = part('html', `<html><body>\n${blocks.join('')}</body></html>`);
  const both = `Content-Type: multipart/alternative; boundary="=_a"\n\n--=_a\n${plain}--=_a\n${html}--=_a--\n`;
  const text = [plain, html][randomInt(10)] ?? both;
  if (!attachmentBytes) return toData(text);
  const file = `Content-Type: image/jpeg\nContent-Disposition: attachment; filename="scan ${randomInt(1000)}.jpg"\nContent-Transfer-Encoding: base64\n\n${base64(randomBytes(attachmentBytes))}\n`;
  return toData(`Content-Type: multipart/mixed; boundary="=_m"\n\n--=_m\n${text}--=_m\n${file}--=_m--\n`);
}

const MAKERS: Record<Mix, [count: number, make: (index: number) => Buffer]> = {
  // About 5 KB.
  small: [1000, () => body(randomInt(3, 11))],
  // Of every 20: 16 small, 3 of about 50 KB, and one with a file of about 500 KB.
  mixed: [
    400,
    (index) =>
      index % 20 === 0
        ? body(6, randomInt(200_000, 800_000))
        : body(index % 20 < 4 ? randomInt(40, 100) : randomInt(3, 11)),
  ],
  // About 14 MB.
  large: [4, () => body(6, randomInt(8_000_000, 12_000_000))],
};

const made = new Map<Mix, Buffer[]>();

/** Bodies as they go on the wire, new in every run of the benchmark and the same for every server in it. */
export function bodiesOf(mix: Mix): Buffer[] {
  const [count, make] = MAKERS[mix];
  if (!made.has(mix))
    made.set(
      mix,
      Array.from({ length: count }, (_, index) => make(index)),
    );
  return made.get(mix)!;
}

export const senderOf = (number: number) =>
  `${wordOfRank(50 + (number % 4999)).replaceAll('é', 'e')}@customer${number % 50}.example`;

/** Every fifth email is a reply to an earlier one. The subject carries the mark by which the receiver knows it. */
export function headerOf(run: string, number: number, to: string): string {
  const parent = `<${run}.${Math.floor(number / 2)}@mail.example>`;
  return [
    `From: "Customer ${number % 4999}" <${senderOf(number)}>`,
    `To: ${to}`,
    `Subject: ${prose(4).replaceAll('é', 'e')} ${run}-${number}-`,
    `Message-ID: <${run}.${number}@mail.example>`,
    ...(number % 5 === 4 ? [`In-Reply-To: ${parent}`, `References: ${parent}`] : []),
    `Date: ${new Date().toUTCString()}`,
    'MIME-Version: 1.0\r\n',
  ].join('\r\n');
}

/** SPF and DMARC records for every sending domain. */
export const SENDER_RECORDS = Object.fromEntries(
  Array.from({ length: 50 }).flatMap((_, index) => [
    [`customer${index}.example`, { TXT: 'v=spf1 ip4:127.0.0.0/8 -all' }],
    [`_dmarc.customer${index}.example`, { TXT: 'v=DMARC1; p=quarantine' }],
  ]),
);
