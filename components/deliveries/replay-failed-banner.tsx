'use client';

import { RotateCw } from 'lucide-react';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import { formatCount } from '@/lib/contracts/counts';
import type { DeliveryFilter } from '@/lib/contracts/deliveries';
import { BulkReplayButton } from './bulk-replay-button';
import { countDeliveries, useReplayCount, useStartBulkReplay } from './use-bulk-replay';

/** The way out of an outage. The count is on the button, so one click needs no confirmation. */
export function ReplayFailedBanner({ filter }: { filter: DeliveryFilter }) {
  const count = useReplayCount(filter).data?.count;
  const start = useStartBulkReplay();
  const since = filter.finishedSince && (
    <>
      {' '}
      since <Time value={filter.finishedSince} format="full" />
    </>
  );
  const title = count ? (
    <>
      {countDeliveries(count)} failed{since}
    </>
  ) : count === 0 ? (
    <>Nothing is waiting for a replay{since}</>
  ) : (
    'Counting…'
  );
  const actions = (
    <>
      <BulkReplayButton filter={filter} variant="ghost" disabled={!count} className="[&_svg]:hidden">
        Choose a pace…
      </BulkReplayButton>
      <Button variant="primary" disabled={!count} loading={start.isPending} onClick={() => start.mutate({ filter })}>
        <RotateCw /> Replay all {count ? formatCount(count) : ''}
      </Button>
    </>
  );
  // It stays in place when there is nothing to do, so that the rows below it never move.
  return (
    <Notice title={title} action={actions} className="mb-4 border bg-canvas">
      <span className="text-muted">Once the receiver works again, one click sends all of them, each once.</span>
    </Notice>
  );
}
