'use client';

import { useQuery } from '@tanstack/react-query';
import { Clock } from 'lucide-react';
import Link from 'next/link';
import { CopyButton } from '@/components/ui/copy-button';
import { Drawer } from '@/components/ui/dialog';
import { EmptyState } from '@/components/ui/empty-state';
import { Fact, Facts } from '@/components/ui/facts';
import { QueryState } from '@/components/ui/query-state';
import { Tab, TabList, TabPanel, Tabs } from '@/components/ui/tabs';
import { Untrusted } from '@/components/ui/untrusted';
import { api } from '@/lib/client/api';
import type { Attempt } from '@/lib/contracts/attempts';
import type { Delivery } from '@/lib/contracts/deliveries';
import { AttemptDetails } from './attempt-details';
import { useOpenAttempt, withAttempt } from './attempt-link';
import { DeliveryActions } from './delivery-actions';
import { DeliveryBadge, DeliveryProgress, describeOrigin, WebhookLink } from './delivery-state';

function Attempts({ deliveryId, attempts }: { deliveryId: string; attempts: Attempt[] }) {
  const [open, setOpen] = useOpenAttempt();
  const shown = attempts.find(({ number }) => number === open.attempt) ?? attempts.at(-1);
  if (!shown) {
    return (
      <EmptyState icon={Clock} title="No attempt yet">
        The request and its answer appear here as soon as it is sent.
      </EmptyState>
    );
  }
  return (
    <Tabs value={String(shown.number)} onValueChange={(number) => setOpen({ attempt: Number(number) })}>
      <TabList aria-label="Attempts" className="gap-4">
        {attempts.map(({ number, succeeded }) => (
          <Tab key={number} value={String(number)}>
            <span className={`size-1.5 rounded-full ${succeeded ? 'bg-success' : 'bg-danger'}`} />
            Attempt {number}
            <span className="sr-only">{succeeded ? 'succeeded' : 'failed'}</span>
          </Tab>
        ))}
      </TabList>
      <TabPanel value={String(shown.number)}>
        <AttemptDetails attempt={shown} deliveryId={deliveryId} />
      </TabPanel>
    </Tabs>
  );
}

function Summary({ delivery }: { delivery: Delivery }) {
  const [{ attempt }] = useOpenAttempt();
  const link = withAttempt(`${location.origin}/emails/${delivery.emailId}`, {
    delivery: delivery.id,
    attempt: attempt ?? delivery.lastAttempt?.number,
  });
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <DeliveryBadge delivery={delivery} />
        <span className="mr-auto text-muted">
          <DeliveryProgress delivery={delivery} />
        </span>
        <div className="flex flex-wrap gap-2">
          <CopyButton text={link}>Copy link</CopyButton>
          <DeliveryActions all delivery={delivery} />
        </div>
      </div>
      <Facts>
        <Fact name="Email">
          <Link href={`/emails/${delivery.emailId}`} className="link line-clamp-2 w-fit">
            <Untrusted>{delivery.email.subject || '(no subject)'}</Untrusted>
          </Link>
        </Fact>
        <Fact name="Webhook">
          <WebhookLink delivery={delivery} />
        </Fact>
        <Fact name="Reason">{describeOrigin(delivery)}</Fact>
        <Fact name="Event id">
          <code className="text-xs select-all">{delivery.eventId}</code>
        </Fact>
        {delivery.replayOf && (
          <Fact name="Replay of">
            <code className="text-xs select-all">{delivery.replayOf}</code>
          </Fact>
        )}
      </Facts>
    </>
  );
}

function OpenDelivery({ id }: { id: string }) {
  const query = useQuery(
    api.deliveries.get.queryOptions({
      input: { id },
      refetchInterval: ({ state }) => (state.data?.status === 'pending' || state.data?.pendingReplayId ? 3000 : false),
    }),
  );
  return (
    <QueryState query={query}>
      {(delivery) => (
        <>
          <Summary delivery={delivery} />
          <Attempts deliveryId={delivery.id} attempts={delivery.attempts} />
        </>
      )}
    </QueryState>
  );
}

/** Put one on each page that has an AttemptLink. */
export function AttemptDrawer() {
  const [{ delivery }, setOpen] = useOpenAttempt();
  return (
    <Drawer title="Delivery" open={Boolean(delivery)} onOpenChange={() => setOpen(null)}>
      {delivery && <OpenDelivery id={delivery} />}
    </Drawer>
  );
}
