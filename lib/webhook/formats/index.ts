import type { FormatName } from '@/lib/contracts/webhook-fields';
import type { Format } from '@/lib/webhook/event';
import { mailgun } from './mailgun';
import { mailgunRaw } from './mailgun-raw';
import { mailland } from './mailland';
import { mailofly } from './mailofly';
import { postmark } from './postmark';
import { postmarkRaw } from './postmark-raw';
import { raw } from './raw';
import { sendgrid } from './sendgrid';
import { sendgridRaw } from './sendgrid-raw';

export const formats: Record<FormatName, Format> = {
  mailland,
  mailofly,
  postmark,
  'postmark-raw': postmarkRaw,
  sendgrid,
  'sendgrid-raw': sendgridRaw,
  mailgun,
  'mailgun-raw': mailgunRaw,
  raw,
};
