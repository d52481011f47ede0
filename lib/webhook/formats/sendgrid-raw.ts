import type { Format } from '@/lib/webhook/event';
import { sendgrid, sendgridFields } from './sendgrid';
import { multipartForm } from './shared/form';
import { messagePart } from './shared/message';

export const sendgridRaw: Format<string> = {
  ...sendgrid,
  async render({ event, raw }, boundary) {
    return multipartForm(boundary, sendgridFields(event), [await messagePart('email', raw)]);
  },
};
