import { useMutation, useQuery } from '@tanstack/react-query';
import { toast } from 'sonner';
import { api } from '@/lib/client/api';
import { plural } from '@/lib/contracts/counts';
import type { ReplayFilter } from '@/lib/contracts/replays';

export const countDeliveries = (count: number) => plural(count, 'delivery', 'deliveries');

/** A bulk replay of pending deliveries retries them. */
export const verbsFor = ({ status }: { status?: string }) =>
  status === 'pending'
    ? { verb: 'Retry', doing: 'Retrying', done: 'Retried' }
    : { verb: 'Replay', doing: 'Replaying', done: 'Replayed' };

/** How many replays a bulk replay would make now. */
export const useReplayCount = (filter: ReplayFilter, enabled = true) =>
  useQuery(
    api.replays.create.queryOptions({ input: { filter, dryRun: true }, enabled, refetchInterval: 5000, gcTime: 0 }),
  );

export const useStartBulkReplay = () =>
  useMutation(
    api.replays.create.mutationOptions({
      onSuccess: ({ count }, { filter }) =>
        void toast.success(
          count ? `${verbsFor(filter).doing} ${countDeliveries(count)}` : 'There was nothing left to send',
        ),
    }),
  );
