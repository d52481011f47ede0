import type { FormatName } from '@/lib/contracts/webhook-fields';
import type { EmailContent, EmailDigest } from '@/lib/mail/digest';
import type { RawMessage } from '@/lib/mail/parsed-email';

export interface EventEmail {
  id: string;
  receivedAt: Date;
  sizeBytes: number;
  mailFrom: string;
  clientIp: string | null;
  threadId: string;
  digest: EmailDigest;
}

/** One email for one webhook. Nothing in it changes between attempts. */
export interface WebhookEvent {
  eventId: string;
  idempotencyKey: string;
  replayOf: string | null;
  routeId: string | null;
  routeName: string | null;
  /** Only those that led to this webhook. */
  recipients: string[];
  email: EventEmail;
}

/** Whatever else shapes one attempt's body. It is stored with the attempt, so that the body can be shown as sent. */
export interface RenderInputs {
  format: FormatName;
  includeBody: boolean;
  /** The attempt's time, in milliseconds. */
  at: number;
  baseUrl: string;
  /** What the format's `ownInputs` gave. */
  own?: unknown;
}

/** Each is read only if a format asks. */
export interface MessageAccess {
  content(): Promise<EmailContent>;
  raw(): Promise<RawMessage>;
  isInMemory?: boolean;
}

export type MessageView = 'content' | 'raw';

export interface RenderContext extends MessageAccess {
  event: WebhookEvent;
  inputs: RenderInputs;
  /** A signed link to `raw`, `content` or `attachments/<id>`. */
  link(resource: string, lifetimeMs?: number): string;
}

/** A function gives the same bytes each time, so that a large body can be signed and then sent without ever being whole. */
export type Body = Buffer | (() => AsyncIterable<Buffer>);

export interface Rendered {
  contentType: string;
  body: Body;
}

export interface Format<OwnInputs = unknown> {
  /** What is random or comes from the secret, and so could not be made again later. It is stored as JSON. */
  ownInputs?(attempt: { eventId: string; at: number; secret: string }): OwnInputs;
  /** What `render` may ask for, so that a first attempt can be handed it from processing. */
  reads(settings: Pick<RenderInputs, 'includeBody'>): MessageView[];
  render(context: RenderContext, own: OwnInputs): Promise<Rendered>;
  /** The format has room for one recipient, so each gets an event of its own. */
  eventPerRecipient?: boolean;
  /** The answer by which its receivers say "do not try again". */
  finalStatus?: number;
}
