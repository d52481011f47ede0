import { hash } from 'node:crypto';
import { HIDDEN } from '@/lib/contracts/attempts';
import { isTestReceiver, TEST_RECEIVER } from '@/lib/contracts/webhook-fields';
import { config } from '@/lib/infra/config';
import { outboundAgent } from '@/lib/infra/http/outbound';
import { post } from '@/lib/infra/http/post';
import type { Endpoint } from '@/lib/services/routes/endpoint';
import type { MessageAccess, RenderInputs, WebhookEvent } from '@/lib/webhook/event';
import { formats } from '@/lib/webhook/formats';
import type { Outcome } from '@/lib/webhook/outcome';
import { newSecret, signBody } from '@/lib/webhook/signature';
import { isShownWhole, startOf } from './body-start';
import { hideSecrets } from './hide-secrets';
import { renderEvent } from './render-event';

/** Stored with the attempt, in place of a copy of the body. */
export interface SentRequest {
  url: string;
  headers: Record<string, string>;
  inputs: RenderInputs;
  bodyBytes: number;
  bodySha256: string;
  /** Of the part that is shown, when that is not all: showing a large body then need not render the rest. */
  startSha256?: string;
}

export interface SentAttempt {
  number: number;
  startedAt: Date;
  durationMs: number;
  request: SentRequest;
  outcome: Outcome;
}

function testReceiverAnswer(url: string): Outcome {
  const headers = { 'content-type': 'text/plain' };
  return url === TEST_RECEIVER.working
    ? { status: 200, headers, body: 'The test receiver got it.' }
    : { status: 500, headers, body: 'The test receiver is switched to fail.' };
}

type BodySettings = Pick<Endpoint, 'format' | 'includeBody'> & Partial<Pick<Endpoint, 'secretsAt'>>;

/** A preview has no webhook, and gets a secret that nobody knows. */
export function inputsFor({ format, includeBody, secretsAt }: BodySettings, eventId = ''): RenderInputs {
  const at = Date.now();
  const own = formats[format].ownInputs?.({ eventId, at, secret: secretsAt?.(at)[0] ?? newSecret() });
  return { format, includeBody, at, baseUrl: config().url, own };
}

/** Renders, signs and sends. It throws only when the message cannot be read, before anything is sent. */
export async function sendAttempt(
  endpoint: Endpoint,
  event: WebhookEvent,
  number: number,
  access: MessageAccess,
): Promise<SentAttempt> {
  const { url, timeoutSeconds, secretHeaders } = endpoint;
  const inputs = inputsFor(endpoint, event.eventId);
  const { contentType, body } = await renderEvent(event, inputs, access);
  const signed = await signBody(body, endpoint.secretsAt(inputs.at), event.eventId, inputs.at);
  const startSha256 = isShownWhole(signed.bytes) ? undefined : hash('sha256', await startOf(body));

  const secretNames = Object.keys(secretHeaders);
  const headers: Record<string, string> = {
    'Content-Type': contentType,
    'Content-Length': String(signed.bytes),
    ...(!secretNames.some((name) => /^user-agent$/i.test(name)) && { 'User-Agent': 'Mailslot' }),
    'X-MLND-Event-Id': event.eventId,
    'X-MLND-Source': 'inbound',
    'X-MLND-Inbound-Email-Id': event.email.id,
    'X-MLND-Attempt': String(number),
    ...signed.headers,
  };

  const began = performance.now();
  const outcome = isTestReceiver(url)
    ? testReceiverAnswer(url)
    : await post(outboundAgent(), { url, headers: { ...headers, ...secretHeaders }, body, timeoutSeconds });

  for (const name of secretNames) headers[name] = HIDDEN;
  return {
    number,
    startedAt: new Date(inputs.at),
    durationMs: Math.round(performance.now() - began),
    request: { url, headers, inputs, bodyBytes: signed.bytes, bodySha256: signed.sha256, startSha256 },
    outcome: hideSecrets(outcome, secretHeaders),
  };
}

/** Stands for an attempt whose message could not be read. */
export function unsentAttempt(endpoint: Endpoint, number: number): SentAttempt {
  return {
    number,
    startedAt: new Date(),
    durationMs: 0,
    request: { url: endpoint.url, headers: {}, inputs: inputsFor(endpoint), bodyBytes: 0, bodySha256: '' },
    outcome: { error: { code: 'unavailable', message: 'The stored message could not be read' } },
  };
}
