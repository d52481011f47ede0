import { keyFor } from '@/lib/infra/secrets';
import { SMALL_MESSAGE_BYTES } from '@/lib/services/intake/spool';
import type { MessageAccess, Rendered, RenderInputs, WebhookEvent } from '@/lib/webhook/event';
import { formats } from '@/lib/webhook/formats';
import { collect } from '@/lib/webhook/formats/shared/body';
import { LINK_LIFETIME_MS, signLink } from '@/lib/webhook/links';

/**
 * The same event and inputs always give the same bytes. The body of a small message, or of one that is in memory
 * anyway, is made once. Any other is made as it is read.
 */
export async function renderEvent(event: WebhookEvent, inputs: RenderInputs, access: MessageAccess): Promise<Rendered> {
  const link = (resource: string, lifetimeMs = LINK_LIFETIME_MS) =>
    signLink(keyFor('links'), inputs.baseUrl, `${event.email.id}/${resource}`, inputs.at + lifetimeMs);
  const context = { event, inputs, link, content: access.content, raw: access.raw };
  const { contentType, body } = await formats[inputs.format].render(context, inputs.own);
  const makeOnce = !Buffer.isBuffer(body) && (access.isInMemory || event.email.sizeBytes <= SMALL_MESSAGE_BYTES);
  return { contentType, body: makeOnce ? await collect(body()) : body };
}
