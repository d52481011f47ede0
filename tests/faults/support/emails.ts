import { message, type MessageParts } from '@/tests/support';
import { seededRandom, type Random } from './random';

/** Each is a local part at example.com with a webhook of its own. */
export const INBOXES = ['plain', 'bodies', 'verified'] as const;
export type Inbox = (typeof INBOXES)[number];

export interface Email {
  number: number;
  from: string;
  inboxes: Inbox[];
  bytes: Buffer;
  subject: string;
  hasMessageId: boolean;
  /** Decoded, in bytes. */
  attachmentSizes: number[];
}

const KB = 1024;
const WORDS = 'invoice refund order parcel Grüße naïve 請求書 счёт 🙂 please thanks tomorrow the a of and'.split(' ');
/** What SMTP must carry unchanged: dots at the start of a line, commands, and a line of the greatest length. */
const AWKWARD_LINES = ['.', '..', '.hidden', 'QUIT', 'From here on', '', ' ', 'x'.repeat(998)];

function prose(random: Random, lines: number): string {
  const line = () => [...random.bytes(10)].map((byte) => WORDS[byte % WORDS.length]).join(' ');
  return Array.from({ length: lines }, () => (random.chance(0.1) ? random.pick(AWKWARD_LINES) : line())).join('\n');
}

/** One in 150 is too large for the database, and one in 5,000 needs several parts in S3. */
function attachmentSize(random: Random): number | undefined {
  if (random.chance(1 / 5000)) return random.between(5000 * KB, 9000 * KB);
  if (random.chance(1 / 150)) return random.between(200 * KB, 2000 * KB);
  return random.chance(0.1) ? random.between(1, 30 * KB) : undefined;
}

/** The senders' domain changes often, so that no DNS cache hides a silent server. */
export const domainOf = (number: number) => `d${Math.floor(number / 50)}.example.org`;

/** The same seed and number give the same email. `wanted` overrides what chance would choose. */
export function makeEmail(seed: string, number: number, wanted: { inboxes?: Inbox[]; fileBytes?: number } = {}): Email {
  const random = seededRandom(`${seed} email ${number}`);
  const inboxes = wanted.inboxes ?? random.shuffle([...INBOXES]).slice(0, random.chance(0.1) ? 2 : 1);
  const author = `sender${number}@${domainOf(number)}`;
  const subject = `Email ${number} ${random.pick(WORDS)}`;
  const fileBytes = wanted.fileBytes ?? attachmentSize(random);
  const hasMessageId = random.chance(0.97);
  const text = `Number ${number}.\n${prose(random, random.between(1, 60))}`;
  const headers: MessageParts['headers'] = {
    Date: new Date(Date.UTC(2026, 0, 1) + number * 1000).toUTCString(),
    'Message-ID': hasMessageId ? `<${number}@example.org>` : undefined,
    ...(random.chance(0.2) && { 'In-Reply-To': `<${random.between(0, number)}@example.org>` }),
    // It does not verify, but it makes the worker read the message once more and ask DNS for a key.
    ...(random.chance(0.03) && {
      'DKIM-Signature': `v=1; a=rsa-sha256; d=${domainOf(number)}; s=mail; h=from; bh=AAAA; b=AAAA`,
    }),
  };
  const raw = message({
    from: author,
    subject,
    text,
    html: random.chance(0.3) ? `<p>${text}</p>` : undefined,
    headers,
    attachments: fileBytes ? [{ fileName: `file-${number}.bin`, content: random.bytes(fileBytes) }] : [],
  });
  const isBounce = !inboxes.includes('verified') && random.chance(0.02);
  return {
    number,
    from: isBounce ? '' : author,
    inboxes,
    bytes: Buffer.from(raw),
    subject,
    hasMessageId,
    attachmentSizes: fileBytes ? [fileBytes] : [],
  };
}
