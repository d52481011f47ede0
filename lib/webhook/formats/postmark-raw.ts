import type { Format } from '@/lib/webhook/event';
import { postmark, renderPostmark } from './postmark';
import { jsonUtf8 } from './shared/json';
import { readWhole } from './shared/message';
import { messageAsUtf8 } from './shared/message-as-utf8';

export const postmarkRaw: Format = {
  ...postmark,
  async render(context) {
    const { raw, inputs } = context;
    // Finding the parts that are not UTF-8 is reading too. Without it, their bytes are replaced.
    const message = () => (inputs.depth === 'envelope' ? readWhole(raw) : messageAsUtf8(raw));
    return renderPostmark(context, { RawEmail: jsonUtf8(message) });
  },
};
