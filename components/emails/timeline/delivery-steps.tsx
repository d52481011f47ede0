import { Check, CheckCheck, Clock, EyeOff, Pause, RotateCw, Send, X } from 'lucide-react';
import { AttemptLink } from '@/components/deliveries/attempt-link';

import { Countdown } from '@/components/ui/time';
import { Untrusted } from '@/components/ui/untrusted';
import { formatDuration } from '@/lib/client/format';
import type { Delivery } from '@/lib/contracts/deliveries';
import type { TimelineEntry } from '@/lib/contracts/timeline';
import { Step, type Entry } from './step';

const REPLAY_TITLES = {
  replay: 'Replayed',
  bulk: 'Replayed in bulk',
  recovery: 'Replayed, as the receiver is back',
  probe: 'Asked whether the receiver is back',
};

export function QueuedStep({ entry: { at, delivery, originalDeliveryId } }: { entry: Entry<'queued'> }) {
  const { origin, webhook, requestedBy } = delivery;
  // The routing step has already said where the email goes.
  if (origin === 'routing') return null;
  const by = requestedBy && (origin === 'replay' || origin === 'bulk') ? `By ${requestedBy}` : 'Automatically';
  if (!originalDeliveryId) {
    return (
      <Step icon={Send} tone="accent" title={`Sent to ${webhook.name}`} at={at}>
        {by}, {delivery.route ? 'for a recipient that the webhook’s new format takes apart' : 'outside the routes'}.
      </Step>
    );
  }
  return (
    <Step icon={RotateCw} tone="accent" title={REPLAY_TITLES[origin]} at={at}>
      {by}, repeating{' '}
      <AttemptLink deliveryId={originalDeliveryId} className="link">
        the original delivery
      </AttemptLink>{' '}
      to {webhook.name}.
    </Step>
  );
}

interface AttemptStepProps {
  entry: Entry<'attempt'>;
  before?: TimelineEntry;
  delivery?: Delivery;
}

export function AttemptStep({ entry, before, delivery }: AttemptStepProps) {
  const { at, deliveryId, webhookName, attempt, gaveUp } = entry;
  const { number, succeeded, cause, durationMs } = attempt;
  const isRepeat =
    before?.type === 'attempt' && before.deliveryId === deliveryId && before.attempt.cause.summary === cause.summary;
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
      {isRepeat ? 'The same cause.' : <Untrusted>{cause.summary}</Untrusted>}{' '}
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
    <Step icon={dismissedBy ? EyeOff : CheckCheck} title={dismissedBy ? 'Dismissed' : 'Resolved by the replay'} at={at}>
      {dismissedBy && `By ${dismissedBy}. `}The failed delivery to {webhookName} no longer needs attention.
    </Step>
  );
}
