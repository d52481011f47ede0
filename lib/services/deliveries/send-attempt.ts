import { HIDDEN } from '@/lib/contracts/attempts';
import { isTestReceiver, TEST_RECEIVER } from '@/lib/contracts/webhook-fields';
import { config } from '@/lib/infra/config';
import { outboundAgent } from '@/lib/infra/http/outbound';
import { post } from '@/lib/infra/http/post';
import type { Endpoint } from '@/lib/services/webhooks/endpoint';
import type { MessageAccess, RenderInputs, WebhookEvent } from '@/lib/webhook/event';
import type { Outcome } from '@/lib/webhook/outcome';
import { signBody } from '@/lib/webhook/signature';
import { renderEvent } from './render-event';

/** Stored with the attempt, in place of a copy of the body. */
export interface SentRequest {
  url: string;
  headers: Record<string, string>;
  inputs: RenderInputs;
  bodyBytes: number;
  bodySha256: string;
}

export interface SentAttempt {
  number: number;
  startedAt: Date;
  durationMs: number;
  request: SentRequest;
  outcome: Outcome;
}

/** Shorter values would match by chance. */
const MIN_HIDDEN_LENGTH = 6;

function testReceiverAnswer(url: string): Outcome {
  const headers = { 'content-type': 'text/plain' };
  return url === TEST_RECEIVER.working
    ? { status: 200, headers, body: 'The test receiver got it.' }
    : { status: 500, headers, body: 'The test receiver is switched to fail.' };
}

/** Error pages like to repeat the request's headers. */
function withoutSecrets(outcome: Outcome, secretHeaders: Record<string, string>): Outcome {
  const secrets = Object.values(secretHeaders).flatMap((value) => [value, value.slice(value.lastIndexOf(' ') + 1)]);
  if (!secrets.length) return outcome;
  const hide = (text: string) =>
    secrets.reduce(
      (shown, secret) => (secret.length < MIN_HIDDEN_LENGTH ? shown : shown.replaceAll(secret, HIDDEN)),
      text,
    );
  const headers =
    outcome.headers && Object.fromEntries(Object.entries(outcome.headers).map(([name, value]) => [name, hide(value)]));
  return { ...outcome, headers, body: outcome.body && hide(outcome.body) };
}

export const inputsFor = ({ format, includeBody }: Pick<Endpoint, 'format' | 'includeBody'>): RenderInputs => ({
  format,
  includeBody,
  at: Date.now(),
  baseUrl: config().url,
});

/** Renders, signs and sends. It throws only when the message cannot be read, before anything is sent. */
export async function sendAttempt(
  endpoint: Endpoint,
  event: WebhookEvent,
  number: number,
  access: MessageAccess,
): Promise<SentAttempt> {
  const { url, timeoutSeconds, secretHeaders } = endpoint;
  const inputs = inputsFor(endpoint);
  const { contentType, body } = await renderEvent(event, inputs, access);
  const signed = await signBody(body, endpoint.secretsAt(inputs.at), event.eventId, inputs.at);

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
    request: { url, headers, inputs, bodyBytes: signed.bytes, bodySha256: signed.sha256 },
    outcome: withoutSecrets(outcome, secretHeaders),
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
