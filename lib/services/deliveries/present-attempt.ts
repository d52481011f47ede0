import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import type { Attempt, AttemptSummary } from '@/lib/contracts/attempts';
import { causeOf } from '@/lib/webhook/cause';
import type { Body, MessageAccess, RenderInputs, WebhookEvent } from '@/lib/webhook/event';
import { credentialsIn } from '@/lib/webhook/formats';
import { succeeded, type Outcome } from '@/lib/webhook/outcome';
import { isShownWhole, startOf } from './body-start';
import { hideIn, hideInAnswer } from './hide-secrets';
import { renderEvent } from './render-event';
import type { SentRequest } from './send-attempt';

/** A stored attempt, or one that was just sent. */
interface AttemptFacts {
  number: number;
  startedAt: Date;
  durationMs: number;
  outcome: unknown;
}

export function summarizeAttempt({ number, startedAt, durationMs, ...attempt }: AttemptFacts): AttemptSummary {
  const outcome = attempt.outcome as Outcome;
  return {
    number,
    startedAt: startedAt.toISOString(),
    durationMs,
    succeeded: succeeded(outcome),
    responseStatus: outcome.status ?? null,
    cause: causeOf(outcome),
  };
}

function shown(start: Buffer, bodyBytes: number, inputs: RenderInputs) {
  const credentials = credentialsIn(inputs);
  const cut = !isShownWhole(bodyBytes);
  return {
    body: hideIn(start.toString(), credentials, cut),
    bodyIsWhole: !cut && !credentials.length && isUtf8(start) && !start.includes(0),
    bodyBytes,
  };
}

/** A body's start as text, with the size of all of it. */
export async function showBody(body: Body, inputs: RenderInputs) {
  let bodyBytes = 0;
  for await (const chunk of Buffer.isBuffer(body) ? [body] : body()) bodyBytes += chunk.length;
  return shown(await startOf(body), bodyBytes, inputs);
}

/** The body is rendered again from the attempt's inputs, and shown only if its hash proves it to be what was sent. */
export async function presentAttempt(
  attempt: AttemptFacts & { request: unknown },
  event: WebhookEvent,
  access: MessageAccess,
): Promise<Attempt> {
  const { url, headers, inputs, bodyBytes, bodySha256, startSha256 = bodySha256 } = attempt.request as SentRequest;
  const outcome = hideInAnswer(attempt.outcome as Outcome, credentialsIn(inputs));
  const start = await renderEvent(event, inputs, access)
    .then(({ body }) => startOf(body))
    .catch(() => undefined);
  const asSent = start && hash('sha256', start) === startSha256 ? shown(start, bodyBytes, inputs) : undefined;
  return {
    ...summarizeAttempt(attempt),
    request: {
      url,
      headers,
      bodyBytes,
      bodySha256,
      body: asSent?.body ?? null,
      bodyIsWhole: asSent?.bodyIsWhole ?? false,
    },
    response: outcome.status
      ? {
          status: outcome.status,
          headers: outcome.headers ?? {},
          body: outcome.body ?? '',
          bodyIsWhole: !outcome.cut && !outcome.error,
        }
      : null,
    error: outcome.error?.message ?? null,
  };
}
