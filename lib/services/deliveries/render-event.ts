import { keyFor } from '@/lib/infra/secrets';
import { SMALL_MESSAGE_BYTES } from '@/lib/services/intake/spool';
import type { Body, MessageAccess, Rendered, RenderInputs, WebhookEvent } from '@/lib/webhook/event';
import { formats } from '@/lib/webhook/formats';
import { LINK_LIFETIME_MS, signLink } from '@/lib/webhook/links';

/** Escaping can make a body six times its message. */
const MAX_WHOLE_BODY_BYTES = 3 * 1024 * 1024;

async function wholeIfSmall(body: Body): Promise<Body> {
  if (Buffer.isBuffer(body)) return body;
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of body()) {
    if ((length += chunk.length) > MAX_WHOLE_BODY_BYTES) return body;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, length);
}

/**
 * The same event and inputs always give the same bytes. The body of a small message, or of one that is in memory
 * anyway, is made once. Any other is made as it is read.
 */
export async function renderEvent(event: WebhookEvent, inputs: RenderInputs, access: MessageAccess): Promise<Rendered> {
  const link = (resource: string, lifetimeMs = LINK_LIFETIME_MS) =>
    signLink(keyFor('links'), inputs.baseUrl, `${event.email.id}/${resource}`, inputs.at + lifetimeMs);
  const context = { event, inputs, link, content: access.content, raw: access.raw };
  const { contentType, body } = await formats[inputs.format].render(context, inputs.own);
  const makeOnce = access.isInMemory || event.email.sizeBytes <= SMALL_MESSAGE_BYTES;
  return { contentType, body: makeOnce ? await wholeIfSmall(body) : body };
}
