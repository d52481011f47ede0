'use client';

import { RotateCw } from 'lucide-react';
import { useState } from 'react';
import { useCan } from '@/components/team/viewer';
import { Button, type ButtonProps } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { Field } from '@/components/ui/field';
import { Select } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { QueryState } from '@/components/ui/query-state';
import { Skeleton } from '@/components/ui/skeleton';
import { formatDuration } from '@/lib/client/format';
import { DEFAULT_REPLAY_RATE, type ReplayFilter } from '@/lib/contracts/replays';
import { countDeliveries, useReplayCount, useStartBulkReplay, verbsFor } from './use-bulk-replay';

const RATES = [1, 10, DEFAULT_REPLAY_RATE, 200];

function Count({ count, filter }: { count: number; filter: ReplayFilter }) {
  if (filter.status === 'pending') {
    if (!count) return <Notice title="There is nothing to retry">None of these is pending any more.</Notice>;
    return (
      <p>
        <strong className="font-semibold">{countDeliveries(count)}</strong> will have the next attempt now, under the
        same event id. A paused webhook still holds its own.
      </p>
    );
  }
  if (!count)
    return <Notice title="There is nothing to replay">What matches is resolved, or is being replayed already.</Notice>;
  return (
    <>
      <p>
        <strong className="font-semibold">{countDeliveries(count)}</strong> will be sent again, each once. New mail
        keeps flowing meanwhile.
      </p>
      {filter.status !== 'failed' && (
        <Notice tone="warning">
          This includes any that were delivered already, so the application gets those a second time. Any that are still
          pending are only retried.
        </Notice>
      )}
    </>
  );
}

interface BulkReplayButtonProps extends ButtonProps {
  filter: ReplayFilter;
  onStarted?: () => void;
}

/** Counts first, and replays after a confirmation. A DeliveryList on the same page shows the progress. */
export function BulkReplayButton({ filter, onStarted, children, ...button }: BulkReplayButtonProps) {
  const [open, setOpen] = useState(false);
  const [ratePerSecond, setRate] = useState(DEFAULT_REPLAY_RATE);
  const counted = useReplayCount(filter, open);
  const start = useStartBulkReplay();
  if (!useCan('operator')) return null;

  const count = counted.data?.count ?? 0;
  const { verb } = verbsFor(filter);
  return (
    <ConfirmDialog
      trigger={
        <Button {...button}>
          <RotateCw /> {children ?? (filter.status === 'failed' ? 'Replay all failed…' : `${verb} all…`)}
        </Button>
      }
      open={open}
      onOpenChange={setOpen}
      title={`${verb} in bulk`}
      confirmLabel={count ? `${verb} ${countDeliveries(count)}` : verb}
      disabled={!count}
      onConfirm={() => start.mutateAsync({ filter, ratePerSecond }).then(onStarted)}
    >
      <QueryState query={counted} loading={<Skeleton className="h-10" />}>
        {() => <Count count={count} filter={filter} />}
      </QueryState>
      {count > 1 && (
        <Field
          label="Pace"
          hint={`Takes about ${formatDuration(Math.ceil(count / ratePerSecond) * 1000)}. You can cancel at any time.`}
        >
          <Select value={ratePerSecond} onChange={(event) => setRate(Number(event.target.value))}>
            {RATES.map((rate) => (
              <option key={rate} value={rate}>
                {rate} a second
              </option>
            ))}
          </Select>
        </Field>
      )}
    </ConfirmDialog>
  );
}
