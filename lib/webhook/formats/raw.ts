import type { Format } from '@/lib/webhook/event';
import { bodyOf } from './shared/body';
import { headerBlock } from './shared/headers';
import { readWhole } from './shared/message';

export const raw: Format = {
  async render({ event: { recipients }, raw: message }) {
    const envelope = headerBlock(recipients.map((value) => ({ name: 'X-Original-To', value })));
    return { contentType: 'message/rfc822', body: bodyOf([envelope, () => readWhole(message)]) };
  },
};
