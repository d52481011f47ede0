import { createHmac, hash } from 'node:crypto';
import type { HeaderField } from '@/lib/mail/parsed-email';
import type { EventEmail, Format, WebhookEvent } from '@/lib/webhook/event';
import { filesOf } from './shared/files';
import { filePart, multipartForm, newBoundary, urlEncodedForm, type Fields } from './shared/form';
import { addressField, headerList, resultWord, toFields, yesOrNo } from './shared/headers';

const TOKEN_LENGTH = 50;
const NOT_THE_SENDERS = /^(x-envelope-from|x-mailgun-(sflag|sscore|spf|dkim-check-result))$/;

export interface MailgunInputs {
  boundary: string;
  timestamp: string;
  token: string;
  signature: string;
}

export function mailgunFields({ email, recipients }: WebhookEvent, inputs: MailgunInputs): Fields {
  const { timestamp, token, signature } = inputs;
  return {
    // There are several only in an event from before the webhook had this format.
    recipient: recipients.join(', '),
    sender: email.mailFrom,
    from: addressField(email.digest.from),
    subject: email.digest.subject ?? '',
    ...{ timestamp, token, signature },
  };
}

/** Where Mailgun's receivers look for verdicts. */
export function mailgunHeaders({ mailFrom, digest: { authentication, spam } }: EventEmail): HeaderField[] {
  return toFields({
    'X-Envelope-From': `<${mailFrom}>`,
    'X-Mailgun-Sflag': yesOrNo(spam.isSpam),
    'X-Mailgun-Sscore': String(spam.score),
    'X-Mailgun-Spf': resultWord(authentication.spf.result),
    'X-Mailgun-Dkim-Check-Result': resultWord(authentication.dkim.result),
  });
}

/** Mailgun spells every name one way, as in `Message-Id`, and its receivers compare them exactly. */
const titleCase = (name: string) => name.toLowerCase().replace(/(?<=^|-)[a-z]/g, (letter) => letter.toUpperCase());

export const mailgun: Format<MailgunInputs> = {
  eventPerRecipient: true,
  finalStatus: 406,

  ownInputs({ eventId, at, secret }) {
    const timestamp = String(Math.floor(at / 1000));
    // Anymail takes the token for the event's id, so it is the same at every attempt.
    const token = hash('sha256', eventId).slice(0, TOKEN_LENGTH);
    const signature = createHmac('sha256', secret).update(`${timestamp}${token}`).digest('hex');
    return { boundary: newBoundary(), timestamp, token, signature };
  },

  async render(context, inputs) {
    const { email } = context.event;
    const { text, html, replyText, headers } = await context.content();
    const files = filesOf(context);
    const partName = (index: number) => `attachment-${index + 1}`;
    const listed = [...mailgunHeaders(email), ...headerList(headers, email.digest, NOT_THE_SENDERS)];
    const contentIds = files.flatMap(({ contentId }, index) =>
      contentId ? [[`<${contentId}>`, partName(index)]] : [],
    );
    const fields = {
      ...mailgunFields(context.event, inputs),
      'message-headers': JSON.stringify(listed.map(({ name, value }) => [titleCase(name), value])),
      'body-plain': text,
      'body-html': html,
      'stripped-text': replyText,
      'attachment-count': String(files.length),
      'content-id-map': JSON.stringify(Object.fromEntries(contentIds)),
    };
    const parts = files.map((file, index) => filePart(partName(index), file));
    return parts.length ? multipartForm(inputs.boundary, fields, parts) : urlEncodedForm(fields);
  },
};
