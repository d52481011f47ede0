import type { Format } from '@/lib/webhook/event';
import { mailgun, mailgunFields, mailgunHeaders, type MailgunInputs } from './mailgun';
import { multipartForm } from './shared/form';
import { headerBlock } from './shared/headers';
import { messagePart } from './shared/message';

export const mailgunRaw: Format<MailgunInputs> = {
  ...mailgun,
  async render({ event, raw }, inputs) {
    // Ours go first, so that a receiver finds them before any that the sender wrote.
    const message = await messagePart('body-mime', raw, headerBlock(mailgunHeaders(event.email)));
    return multipartForm(inputs.boundary, mailgunFields(event, inputs), [message]);
  },
};
