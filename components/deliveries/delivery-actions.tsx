'use client';

import { useMutation } from '@tanstack/react-query';
import { FastForward, RotateCw } from 'lucide-react';
import { useState } from 'react';
import { toast } from 'sonner';
import { useCan } from '@/components/team/viewer';
import { Button } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { api } from '@/lib/client/api';
import type { Delivery } from '@/lib/contracts/deliveries';
import { needsAttention } from './delivery-state';
import { useReplay, useRetry } from './use-replay';

/** Why a replay would give the application the email twice, if it would. */
function duplicateWarning({ status, resolvedAt, dismissedBy, pendingReplayId, origin, webhook: { name } }: Delivery) {
  if (status === 'pending' || pendingReplayId)
    return `Mailslot is still trying, and a replay does not stop that. ${name} may get this email twice.`;
  if (status === 'delivered' || (resolvedAt && !dismissedBy && origin !== 'probe'))
    return `${name} has this email already, and gets it a second time.`;
}

interface DeliveryActionsProps {
  delivery: Delivery;
  /** Offers a replay of a pending delivery too, which is seldom what a person wants. */
  all?: boolean;
}

export function DeliveryActions({ delivery, all }: DeliveryActionsProps) {
  const [asking, setAsking] = useState(false);
  const replay = useReplay();
  const retry = useRetry();
  const dismiss = useMutation(
    api.deliveries.dismiss.mutationOptions({
      onSuccess: () =>
        void toast.success('Dismissed', { description: 'It stays on record, and can still be replayed.' }),
    }),
  );
  if (!useCan('operator') || delivery.webhook.deleted) return null;

  const warning = duplicateWarning(delivery);
  const send = () => replay.mutate(delivery.id);
  const isPending = delivery.status === 'pending';
  return (
    <>
      {needsAttention(delivery) && (
        <Button
          size="sm"
          variant="ghost"
          loading={dismiss.isPending}
          onClick={() => dismiss.mutate({ id: delivery.id })}
        >
          Dismiss
        </Button>
      )}
      {isPending && delivery.attemptCount > 0 && !delivery.webhook.paused && (
        <Button size="sm" loading={retry.isPending} onClick={() => retry.mutate(delivery)}>
          <FastForward /> Retry now
        </Button>
      )}
      {(all || !isPending) && (
        <Button size="sm" loading={replay.isPending} onClick={warning ? () => setAsking(true) : send}>
          <RotateCw /> Replay
        </Button>
      )}
      <ConfirmDialog
        open={asking}
        onOpenChange={setAsking}
        title="Send it again?"
        description={warning}
        confirmLabel="Replay anyway"
        onConfirm={async () => send()}
      />
    </>
  );
}
