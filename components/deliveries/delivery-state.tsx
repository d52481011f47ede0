import { Check, Clock, X } from 'lucide-react';
import Link from 'next/link';
import { Badge } from '@/components/ui/badge';
import { Countdown } from '@/components/ui/time';
import { plural } from '@/lib/contracts/counts';
import type { Delivery, DeliveryStatus } from '@/lib/contracts/deliveries';

export const DELIVERY_STATES = {
  delivered: { label: 'Delivered', tone: 'success', Icon: Check },
  pending: { label: 'Pending', tone: 'warning', Icon: Clock },
  failed: { label: 'Failed', tone: 'danger', Icon: X },
} as const satisfies Record<DeliveryStatus, object>;

export const needsAttention = ({ status, resolvedAt }: Delivery) => status === 'failed' && !resolvedAt;

/** A failure that is resolved stays on record, but loses its colour. */
export function DeliveryBadge({ delivery }: { delivery: Delivery }) {
  const { label, tone, Icon } = DELIVERY_STATES[delivery.status];
  return (
    <Badge tone={delivery.resolvedAt ? 'neutral' : tone}>
      <Icon /> {label}
    </Badge>
  );
}

/** Where a delivery stands, in a few words. */
export function DeliveryProgress({ delivery }: { delivery: Delivery }) {
  const { attemptCount, maxAttempts, nextAttemptAt, resolvedAt, dismissedBy, pendingReplayId, webhook } = delivery;
  if (dismissedBy) return `Dismissed by ${dismissedBy}`;
  if (resolvedAt) return delivery.origin === 'probe' ? 'The receiver was still down' : 'Resolved by a replay';
  if (delivery.status === 'delivered' && delivery.replayOf) return 'Delivered by a replay';
  if (delivery.status === 'delivered') return attemptCount > 1 ? `At attempt ${attemptCount}` : 'At the first attempt';
  if (delivery.status === 'failed')
    return pendingReplayId ? 'A replay is under way' : `Gave up after ${plural(attemptCount, 'attempt')}`;
  if (webhook.paused) return 'Held while the webhook is paused';
  return (
    <>
      Attempt {attemptCount + 1} of {maxAttempts} {nextAttemptAt && <Countdown to={nextAttemptAt} />}
    </>
  );
}

export function describeOrigin({ origin, requestedBy, replayOf, route }: Delivery): string {
  const by = requestedBy ? ` by ${requestedBy}` : '';
  if (origin === 'probe') return 'Sent automatically, to see whether the receiver is back';
  if (origin === 'recovery') return 'Replayed automatically, once the receiver was back';
  if (origin === 'bulk') return `Replayed in bulk${by}`;
  if (origin === 'replay') return `${replayOf ? 'Replayed' : 'Sent'}${by}`;
  return `The route “${route?.name}” matched${by && `, in a reroute${by}`}`;
}

export function WebhookLink({ delivery: { webhook, webhookId } }: { delivery: Delivery }) {
  if (webhook.deleted) return `${webhook.name} (deleted)`;
  return (
    <Link href={`/webhooks/${webhookId}`} prefetch={false} className="link">
      {webhook.name}
    </Link>
  );
}
