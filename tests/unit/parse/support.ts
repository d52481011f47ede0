import { expect } from 'vitest';
import { parseEmail } from '@/lib/mail/parse/parse-email';
import { readAttachment } from '@/lib/mail/parse/read-attachment';
import type { RawMessage, StreamedMessage } from '@/lib/mail/parsed-email';

export const TRACE =
  'Return-Path: <dana@example.org>\r\nReceived: from a.example.org\r\n\tby mx.example.com; Tue, 3 Mar 2026 09:15:00 +0000\r\n';

type Piece = string | Buffer;

export const bytes = (...pieces: Piece[]) => Buffer.concat(pieces.map((piece) => Buffer.from(piece)));

/** Header lines and content. */
export const entity = (header: Piece[], content: Piece = '') =>
  bytes(...header.flatMap((line) => [line, '\r\n']), '\r\n', content);

export const plain = (text: Piece) => entity(['Content-Type: text/plain; charset=utf-8'], text);
export const html = (markup: Piece) => entity(['Content-Type: text/html; charset=utf-8'], markup);
export const base64 = (content: Piece) => Buffer.from(content).toString('base64').replace(/.{76}/g, '$&\r\n');

export const file = (type: string, content: Piece, ...header: Piece[]) =>
  entity([`Content-Type: ${type}`, 'Content-Transfer-Encoding: base64', ...header], base64(content));

let boundaries = 0;

export function multipart(subtype: string, parts: Buffer[]): Buffer {
  const boundary = `=_${boundaries++}`;
  const delimited = Buffer.concat(parts.map((part) => bytes(`--${boundary}\r\n`, part, '\r\n')));
  return entity(
    [`Content-Type: multipart/${subtype}; boundary="${boundary}"`],
    bytes(delimited, `--${boundary}--\r\n`),
  );
}

export function streamed(raw: Buffer, chunkSize: number): StreamedMessage {
  return {
    size: raw.length,
    async *read(start, end) {
      for (let at = start; at < end; at += chunkSize) yield raw.subarray(at, Math.min(end, at + chunkSize));
    },
  };
}

/** Parses, and downloads each attachment by its position as stored. */
export async function parseAndDownload(raw: RawMessage) {
  const email = await parseEmail(raw);
  const contents: Buffer[] = [];
  for (const { position, sizeBytes } of email.attachments) {
    const content = Buffer.concat(await Array.fromAsync(readAttachment(raw, JSON.parse(JSON.stringify(position)))));
    expect(content.length).toBe(sizeBytes);
    contents.push(content);
  }
  return { ...email, contents, names: email.attachments.map(({ fileName }) => fileName) };
}

/** Reads a message as SMTP would store it, and checks that streaming it in small chunks changes nothing. */
export async function read(...message: Piece[]) {
  const raw = bytes(TRACE, ...message);
  const email = await parseAndDownload(raw);
  for (const chunkSize of [1, 61]) expect(await parseAndDownload(streamed(raw, chunkSize))).toEqual(email);
  return email;
}

export function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' && !Buffer.isBuffer(value) ? Object.values(value).flatMap(stringsIn) : [];
}

export const isStorable = (text: string) => text.isWellFormed() && !text.includes('\0');
