import { Check, CheckCheck, Clock, EyeOff, Pause, RotateCw, Send, X } from 'lucide-react';
import { AttemptLink } from '@/components/deliveries/attempt-link';
import { describeOrigin } from '@/components/deliveries/delivery-state';
import { Countdown } from '@/components/ui/time';
import { Untrusted } from '@/components/ui/untrusted';
import { formatDuration } from '@/lib/client/format';
import type { Delivery } from '@/lib/contracts/deliveries';
import { Step, type Entry } from './step';

export function QueuedStep({ entry: { at, delivery, originalDeliveryId } }: { entry: Entry<'queued'> }) {
  const { origin, webhook } = delivery;
  if (origin === 'routing') return <Step icon={Send} title={`Queued for ${webhook.name}`} at={at} />;
  return (
    <Step icon={delivery.replayOf ? RotateCw : Send} tone="accent" title={describeOrigin(delivery)} at={at}>
      To {webhook.name}
      {originalDeliveryId && (
        <>
          , as a replay of{' '}
          <AttemptLink deliveryId={originalDeliveryId} className="link">
            the original delivery
          </AttemptLink>
        </>
      )}
      .
    </Step>
  );
}

export function AttemptStep({ entry, delivery }: { entry: Entry<'attempt'>; delivery?: Delivery }) {
  const { at, deliveryId, webhookName, attempt, gaveUp } = entry;
  const { number, succeeded, cause, durationMs } = attempt;
  const name = delivery?.replayOf ? `Replay attempt ${number}` : `Attempt ${number}`;
  const title = (
    <AttemptLink
      deliveryId={deliveryId}
      number={number}
      className="rounded-xs underline decoration-line-strong underline-offset-3 hover:decoration-ink"
    >
      {succeeded ? `Delivered to ${webhookName}` : `${name} to ${webhookName} failed`}
    </AttemptLink>
  );
  return (
    <Step icon={succeeded ? Check : X} tone={succeeded ? 'success' : 'danger'} title={title} at={at}>
      <Untrusted>{cause.summary}</Untrusted>{' '}
      <span className="text-xs whitespace-nowrap">{formatDuration(durationMs)}</span>
      {gaveUp && <p className="text-ink">That was the last attempt, so Mailslot gave up.</p>}
    </Step>
  );
}

export function ScheduledStep({
  entry: { at, number, paused, webhookName },
  delivery,
}: {
  entry: Entry<'scheduled'>;
  delivery?: Delivery;
}) {
  if (paused) {
    return (
      <Step icon={Pause} tone="warning" title={`Held while ${webhookName} is paused`}>
        It is sent when the webhook is resumed. No attempt is spent meanwhile.
      </Step>
    );
  }
  const title = (
    <>
      Next attempt <Countdown to={at} />
    </>
  );
  return (
    <Step icon={Clock} tone="warning" title={title}>
      Attempt {number} of {delivery?.maxAttempts} to {webhookName}.
    </Step>
  );
}

export function ResolvedStep({ entry: { at, dismissedBy, webhookName } }: { entry: Entry<'resolved'> }) {
  return (
    <Step
      icon={dismissedBy ? EyeOff : CheckCheck}
      title={dismissedBy ? `Dismissed by ${dismissedBy}` : 'Resolved by the replay'}
      at={at}
    >
      The failed delivery to {webhookName} no longer needs attention.
    </Step>
  );
}
