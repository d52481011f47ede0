import { contentOf, type Content } from '@/lib/mail/content';
import { DEPTH_PROBLEMS, shallowerOf, type Depth } from '@/lib/mail/depth';
import { unpackDigest } from '@/lib/mail/digest';
import type { ParsedEmail, RawMessage } from '@/lib/mail/parsed-email';
import type { PackedEvent, Rendered, RenderInputs } from './event';
import { formats } from './formats';
import { LINK_LIFETIME_MS, LONG_LINK_LIFETIME_MS, signLink } from './links';

/** Plain data, to pass to the reader. */
export interface RenderOrder {
  event: PackedEvent;
  inputs: RenderInputs;
  linkKey: Buffer;
}

export interface ReadableMessage {
  raw: RawMessage;
  depth: Depth;
  parse(depth: Depth): Promise<ParsedEmail>;
}

/** The same order always gives the same bytes. The inputs that it gives back say how much of the message was read. */
export async function renderEvent(
  { event: packed, inputs: ordered, linkKey }: RenderOrder,
  message: ReadableMessage,
): Promise<Rendered & { inputs: RenderInputs }> {
  const { digestJson, ...email } = packed.email;
  const digest = unpackDigest(digestJson);
  const depth = shallowerOf(shallowerOf(message.depth, ordered.depth), digest.depth);
  const inputs = depth === 'whole' ? ordered : { ...ordered, depth };
  if (depth === 'envelope') digest.attachments = [];

  const link = (resource: string, lifetimeMs = LINK_LIFETIME_MS) =>
    signLink(linkKey, inputs.baseUrl, `${email.id}/${resource}`, inputs.at + lifetimeMs);

  async function content(): Promise<Content> {
    const read = contentOf(await message.parse(depth));
    if (depth === 'whole') return read;
    // Most formats have no place for a link to the raw message, and their receivers would open an empty ticket.
    const text = `Mailslot: ${DEPTH_PROBLEMS[depth]}\n${link('raw', LONG_LINK_LIFETIME_MS)}\n`;
    return { ...read, text, replyText: text };
  }

  const event = { ...packed, email: { ...email, digest } };
  const rendered = await formats[inputs.format].render({ event, inputs, link, content, raw: message.raw }, inputs.own);
  return { ...rendered, inputs };
}
