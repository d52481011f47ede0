'use client';

import { useMutation } from '@tanstack/react-query';
import { RotateCw } from 'lucide-react';
import type { MouseEvent } from 'react';
import { toast } from 'sonner';
import { useCan } from '@/components/team/viewer';
import { Button } from '@/components/ui/button';
import { api } from '@/lib/client/api';
import type { Delivery } from '@/lib/contracts/deliveries';
import { needsAttention } from './delivery-state';
import { useReplay } from './use-replay';

/** By the second click of a double click, another row may have moved under the pointer. */
const onFirstClick = (act: () => void) => (event: MouseEvent) => {
  if (event.detail <= 1) act();
};

export function DeliveryActions({ delivery }: { delivery: Delivery }) {
  const replay = useReplay();
  const dismiss = useMutation(
    api.deliveries.dismiss.mutationOptions({
      onSuccess: () =>
        void toast.success('Dismissed', { description: 'It stays on record, and can still be replayed.' }),
    }),
  );
  if (!useCan('operator') || delivery.webhook.deleted) return null;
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
      <Button size="sm" loading={replay.isPending} onClick={onFirstClick(() => replay.mutate(delivery.id))}>
        <RotateCw /> Replay
      </Button>
    </>
  );
}
