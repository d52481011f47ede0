import { keyFor } from '@/lib/infra/secrets';
import type { MessageAccess, Rendered, RenderInputs, WebhookEvent } from '@/lib/webhook/event';
import { formats } from '@/lib/webhook/formats';
import { LINK_LIFETIME_MS, signLink } from '@/lib/webhook/links';

/** The same event and inputs always give the same bytes. */
export function renderEvent(event: WebhookEvent, inputs: RenderInputs, access: MessageAccess): Promise<Rendered> {
  const link = (resource: string, lifetimeMs = LINK_LIFETIME_MS) =>
    signLink(keyFor('links'), inputs.baseUrl, `${event.email.id}/${resource}`, inputs.at + lifetimeMs);
  return formats[inputs.format].render({ event, inputs, link, content: access.content, raw: access.raw }, inputs.own);
}
