import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import type { Attempt, AttemptSummary } from '@/lib/contracts/attempts';
import { causeOf } from '@/lib/webhook/cause';
import type { Body, MessageAccess, WebhookEvent } from '@/lib/webhook/event';
import { succeeded, type Outcome } from '@/lib/webhook/outcome';
import { renderEvent } from './render-event';
import type { SentRequest } from './send-attempt';

const SHOWN_BYTES = 256 * 1024;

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

/** A body's start as text, with the size and hash of all of it. */
export async function showBody(body: Body) {
  const hash = createHash('sha256');
  const start: Buffer[] = [];
  let bodyBytes = 0;
  for await (const chunk of Buffer.isBuffer(body) ? [body] : body()) {
    if (bodyBytes < SHOWN_BYTES) start.push(chunk);
    bodyBytes += chunk.length;
    hash.update(chunk);
  }
  const shown = Buffer.concat(start, Math.min(bodyBytes, SHOWN_BYTES));
  return {
    body: shown.toString(),
    bodyIsWhole: bodyBytes <= SHOWN_BYTES && isUtf8(shown) && !shown.includes(0),
    bodyBytes,
    sha256: hash.digest('hex'),
  };
}

/** The body is rendered again from the attempt's inputs, and shown only if its hash proves it to be what was sent. */
export async function presentAttempt(
  attempt: AttemptFacts & { request: unknown },
  event: WebhookEvent,
  access: MessageAccess,
): Promise<Attempt> {
  const { url, headers, inputs, bodyBytes, bodySha256 } = attempt.request as SentRequest;
  const outcome = attempt.outcome as Outcome;
  const shown = await renderEvent(event, inputs, access)
    .then(({ body }) => showBody(body))
    .catch(() => undefined);
  const asSent = shown?.sha256 === bodySha256 ? shown : undefined;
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
