import { randomUUID } from 'node:crypto';
import { extname } from 'node:path/posix';
import { truncate } from '@/lib/mail/clean-text';
import type { Rendered } from '@/lib/webhook/event';
import { bodyOf, textPiece, type Piece } from './body';
import type { MessageFile } from './files';

/** Names are always ours. A field without a value is left out. */
export type Fields = Record<string, string | undefined>;

/** A part of a multipart form that is not plain UTF-8 text. */
export interface BytesPart {
  name: string;
  fileName?: string;
  contentType?: string;
  content: Piece[];
}

/** Django skips a part whose header passes 1,024 bytes, and a character takes up to three. */
const MAX_FILE_NAME_LENGTH = 200;
const MAX_EXTENSION_LENGTH = 20;

/**
 * What would end the quoted name, as HTML escapes it. Rack also finds parameters and header fields inside the
 * quotes, where `; name=` would rename the part.
 */
const UNSAFE_IN_FILE_NAME = /["\p{Cc}]|;(?=.*=)|(?<=content-\w+):/gisu;

/** Drawn after the message was stored, so no sender can have put it there. */
export const newBoundary = () => `mailslot-${randomUUID()}`;

function fileNameParameter(name: string): string {
  const extension = extname(name).slice(0, MAX_EXTENSION_LENGTH);
  const short =
    name.length > MAX_FILE_NAME_LENGTH ? truncate(name, MAX_FILE_NAME_LENGTH - extension.length) + extension : name;
  return `; filename="${short.replace(UNSAFE_IN_FILE_NAME, encodeURIComponent)}"`;
}

const given = (fields: Fields) =>
  Object.entries(fields).filter((field): field is [string, string] => field[1] !== undefined);

export const filePart = (name: string, { fileName, contentType, read }: MessageFile): BytesPart => ({
  name,
  fileName,
  contentType,
  content: [read],
});

/** RFC 7578. */
export function multipartForm(boundary: string, fields: Fields, parts: BytesPart[]): Rendered {
  const texts = given(fields).map(([name, value]): BytesPart => ({ name, content: [textPiece(value)] }));
  const pieces = [...texts, ...parts].flatMap(({ name, fileName, contentType, content }) => [
    `--${boundary}\r\nContent-Disposition: form-data; name="${name}"${fileName ? fileNameParameter(fileName) : ''}\r\n`,
    contentType ? `Content-Type: ${contentType}\r\n\r\n` : '\r\n',
    ...content,
    '\r\n',
  ]);
  return {
    contentType: `multipart/form-data; boundary=${boundary}`,
    body: bodyOf([...pieces, `--${boundary}--\r\n`]),
  };
}

const percentEncode = (text: string) => encodeURIComponent(text.toWellFormed());

export function urlEncodedForm(fields: Fields): Rendered {
  const pieces = given(fields).flatMap(([name, value], index) => [
    `${index ? '&' : ''}${name}=`,
    textPiece(value, percentEncode),
  ]);
  return { contentType: 'application/x-www-form-urlencoded', body: bodyOf(pieces) };
}
