'use client';

import { CircleCheck, Send } from 'lucide-react';
import { useCan } from '@/components/team/viewer';
import { ArrivalsButton } from '@/components/ui/arrivals-button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Pager, usePaging } from '@/components/ui/pager';
import { QueryState } from '@/components/ui/query-state';
import { RowKeys } from '@/components/ui/row-keys';
import { SelectAll, SelectionBar, useSelection } from '@/components/ui/selection';
import { Table, Th, Tr } from '@/components/ui/table';
import { useStillList } from '@/components/ui/use-still-list';
import { client } from '@/lib/client/api';
import type { DeliveryFilter } from '@/lib/contracts/deliveries';
import { AttemptDrawer } from './attempt-drawer';
import { BulkReplayButton } from './bulk-replay-button';
import { BulkReplayProgress } from './bulk-replay-progress';
import { DeliveryRow } from './delivery-row';

function NoDeliveries({ filter: { status, since, until, finishedSince } }: { filter: DeliveryFilter }) {
  const when = since || until || finishedSince ? ' in this period' : '';
  if (status === 'failed') {
    return (
      <EmptyState icon={CircleCheck} title={`No failed deliveries${when}`}>
        A delivery shows here when its last retry has failed, and leaves once it is replayed or dismissed.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={Send}
      title={status === 'pending' ? `Nothing is waiting to be sent${when}` : `No deliveries${when}`}
    >
      A delivery is one email on its way to one webhook. It is made when a route matches the email.
    </EmptyState>
  );
}

/** A live list in a card of its own, with paging, replay, the progress of bulk replays and the attempt drawer. */
export function DeliveryList({ filter }: { filter: DeliveryFilter }) {
  const paging = usePaging();
  const input = { ...filter, cursor: paging.cursor };
  const { query, rows, arrivals } = useStillList(['deliveries', input], (only) =>
    client.deliveries.list({ ...input, ...only }),
  );
  const selection = useSelection(rows);
  const canAct = useCan('operator');

  const table = (
    <RowKeys>
      <Table aria-label="Deliveries" className="table-fixed">
        <thead>
          <Tr>
            {canAct && <SelectAll selection={selection} />}
            <Th className="w-40 @max-4xl:hidden">Status</Th>
            <Th>Email</Th>
            <Th className="w-[39%] @max-4xl:hidden">What happened</Th>

            {canAct && (
              <Th className="w-44 @max-4xl:hidden">
                <span className="sr-only">Actions</span>
              </Th>
            )}
          </Tr>
        </thead>
        <tbody>
          {rows.map((delivery) => (
            <DeliveryRow
              key={delivery.id}
              delivery={delivery}
              showWebhook={!filter.webhookId}
              selection={canAct ? selection : undefined}
            />
          ))}
        </tbody>
      </Table>
    </RowKeys>
  );

  return (
    <div className="min-w-0">
      <BulkReplayProgress webhookId={filter.webhookId} />
      <Card flush className="@container">
        <ArrivalsButton arrivals={arrivals} one="delivery" many="deliveries" />
        <QueryState query={query} empty={<NoDeliveries filter={filter} />}>
          {() => table}
        </QueryState>
        <Pager paging={paging} nextCursor={query.data?.nextCursor} />
      </Card>
      <SelectionBar selection={selection}>
        <BulkReplayButton filter={{ ...filter, ids: selection.ids }} variant="primary" onStarted={selection.clear}>
          Replay selected…
        </BulkReplayButton>
      </SelectionBar>
      <AttemptDrawer />
    </div>
  );
}
