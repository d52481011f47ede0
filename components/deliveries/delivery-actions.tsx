'use client';

import { useMutation } from '@tanstack/react-query';
import { RotateCw } from 'lucide-react';
import { useState, type MouseEvent } from 'react';
import { toast } from 'sonner';
import { useCan } from '@/components/team/viewer';
import { Button } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { api } from '@/lib/client/api';
import type { Delivery } from '@/lib/contracts/deliveries';
import { needsAttention } from './delivery-state';
import { useReplay } from './use-replay';

/** By the second click of a double click, another row may have moved under the pointer. */
const onFirstClick = (act: () => void) => (event: MouseEvent) => {
  if (event.detail <= 1) act();
};

/** Why a replay would give the application the email twice, if it would. */
function duplicateWarning({ status, resolvedAt, dismissedBy, pendingReplayId, origin, webhook: { name } }: Delivery) {
  if (status === 'pending' || pendingReplayId)
    return `Mailslot is still trying, and a replay does not stop that. ${name} may get this email twice.`;
  if (status === 'delivered' || (resolvedAt && !dismissedBy && origin !== 'probe'))
    return `${name} has this email already, and gets it a second time.`;
}

export function DeliveryActions({ delivery }: { delivery: Delivery }) {
  const [asking, setAsking] = useState(false);
  const replay = useReplay();
  const dismiss = useMutation(
    api.deliveries.dismiss.mutationOptions({
      onSuccess: () =>
        void toast.success('Dismissed', { description: 'It stays on record, and can still be replayed.' }),
    }),
  );
  if (!useCan('operator') || delivery.webhook.deleted) return null;

  const warning = duplicateWarning(delivery);
  const send = () => replay.mutate(delivery.id);
  return (
    <>
      {needsAttention(delivery) && (
        <Button
          size="sm"
          variant="ghost"
          loading={dismiss.isPending}
          onClick={onFirstClick(() => dismiss.mutate({ id: delivery.id }))}
        >
          Dismiss
        </Button>
      )}
      <Button size="sm" loading={replay.isPending} onClick={onFirstClick(warning ? () => setAsking(true) : send)}>
        <RotateCw /> Replay
      </Button>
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
