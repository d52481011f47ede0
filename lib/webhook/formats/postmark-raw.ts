import type { Format } from '@/lib/webhook/event';
import { postmark, renderPostmark } from './postmark';
import { jsonUtf8 } from './shared/json';
import { messageAsUtf8 } from './shared/message-as-utf8';

export const postmarkRaw: Format = {
  ...postmark,
  async render(context) {
    const raw = await context.raw();
    return renderPostmark(context, { RawEmail: jsonUtf8(() => messageAsUtf8(raw)) });
  },
};
