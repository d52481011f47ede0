import { isUtf8 } from 'node:buffer';
import { readHeaderBlock } from '@/lib/mail/parse/header-block';
import { MAX_HEADER_BYTES } from '@/lib/mail/parse/limits';
import { readRange } from '@/lib/mail/parse/read-attachment';
import { sizeOf, type RawMessage } from '@/lib/mail/parsed-email';
import type { Format, WebhookEvent } from '@/lib/webhook/event';
import { collect } from './shared/body';
import { filesOf } from './shared/files';
import { filePart, multipartForm, newBoundary, type Fields } from './shared/form';
import { addressField, headerBlock, headerList } from './shared/headers';

/** The fields of both modes, around the mode's own `texts`. */
export function sendgridFields({ email, recipients }: WebhookEvent, texts: Fields = {}): Fields {
  const { from, to, cc, subject = '', authentication, spam } = email.digest;
  const { spf, dkim } = authentication;
  const words = { to: addressField(to), from: addressField(from), cc: addressField(cc), subject, ...texts };
  const charsets = Object.entries(words).map(([name, value]) => [name, value === undefined ? value : 'UTF-8']);
  return {
    envelope: JSON.stringify({ to: recipients, from: email.mailFrom }),
    charsets: JSON.stringify(Object.fromEntries(charsets)),
    sender_ip: email.clientIp ?? '',
    SPF: spf.result,
    dkim: dkim.result === 'none' ? 'none' : `{@${dkim.domain ?? ''} : ${dkim.result}}`,
    spam_score: String(spam.score),
    spam_report: spam.reasons.join('\n'),
    ...words,
  };
}

/** The header as it was sent, unless it is not UTF-8 as all of this format's text is. */
async function sentHeader(raw: RawMessage): Promise<string | undefined> {
  const start = Buffer.isBuffer(raw) ? raw : await collect(readRange(raw, 0, Math.min(sizeOf(raw), MAX_HEADER_BYTES)));
  const blankLine = start.indexOf('\n\r\n');
  const [block = ''] = start.toString('latin1', 0, blankLine + 1 || start.length).split(/(?<=\n)\n/, 1);
  const header = start.subarray(0, readHeaderBlock(block).length);
  return isUtf8(header) ? header.toString() : undefined;
}

export const sendgrid: Format<string> = {
  ownInputs: newBoundary,
  async render(context, boundary) {
    const {
      event: { email },
      inputs: { depth },
      raw,
    } = context;
    const { text, html, headers } = await context.content();
    const files = filesOf(context).map((file, index) => ({ ...file, part: `attachment${index + 1}` }));
    const info = files.map(({ part, fileName, contentType, contentId }) => [
      part,
      { filename: fileName, name: fileName, type: contentType, 'content-id': contentId },
    ]);
    const contentIds = files.flatMap(({ part, contentId }) => (contentId ? [[contentId, part]] : []));
    const fields = {
      ...sendgridFields(context.event, { text: email.digest.hasText || depth ? text : undefined, html }),
      headers:
        (depth === 'envelope' ? undefined : await sentHeader(raw)) ?? headerBlock(headerList(headers, email.digest)),
      attachments: String(files.length),
      'attachment-info': JSON.stringify(Object.fromEntries(info)),
      'content-ids': JSON.stringify(Object.fromEntries(contentIds)),
    };
    const parts = files.map((file) => filePart(file.part, file));
    return multipartForm(boundary, fields, parts);
  },
};
