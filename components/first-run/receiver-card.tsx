import { Inbox, Send } from 'lucide-react';
import { AttemptDrawer } from '@/components/deliveries/attempt-drawer';
import { AttemptLink } from '@/components/deliveries/attempt-link';
import { DeliveryBadge, DeliveryProgress } from '@/components/deliveries/delivery-state';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { EmptyState } from '@/components/ui/empty-state';
import { Field } from '@/components/ui/field';
import { Switch } from '@/components/ui/switch';
import { Untrusted } from '@/components/ui/untrusted';
import type { Delivery } from '@/lib/contracts/deliveries';
import { removeTestInbox, sendTestEmail, setFailing, useGuideAction, type TestInbox } from './use-test-inbox';

const SHOWN = 6;

function Arrival({ delivery }: { delivery: Delivery }) {
  return (
    <li>
      <AttemptLink
        deliveryId={delivery.id}
        className="flex items-center gap-2 px-4 py-2.5 -outline-offset-2 hover:bg-canvas"
      >
        <span className="min-w-0 flex-1">
          <Untrusted className="block truncate font-medium">{delivery.email.subject ?? '(no subject)'}</Untrusted>
          <span className="text-xs/5 text-muted">
            <DeliveryProgress delivery={delivery} />
          </span>
        </span>
        {delivery.replayOf && <Badge>Replay</Badge>}
        <DeliveryBadge delivery={delivery} />
      </AttemptLink>
    </li>
  );
}

export function ReceiverCard({ inbox }: { inbox: TestInbox }) {
  const { webhook, route, deliveries, isFailing } = inbox;
  const toggle = useGuideAction((failing: boolean) => setFailing(inbox, failing));
  const send = useGuideAction(() => sendTestEmail(inbox, { failing: isFailing }));
  const remove = useGuideAction(() => removeTestInbox(inbox));
  const failSwitch = webhook && (
    <Field inline label="Fail every request">
      <Switch checked={isFailing} onCheckedChange={(failing) => toggle.mutate(failing)} />
    </Field>
  );
  return (
    <Card flush title="Test receiver" actions={failSwitch} className="lg:sticky lg:top-20">
      {deliveries.length ? (
        <ul aria-label="Test deliveries" className="divide-y">
          {deliveries.slice(0, SHOWN).map((delivery) => (
            <Arrival key={delivery.id} delivery={delivery} />
          ))}
        </ul>
      ) : (
        <EmptyState icon={Inbox} title="Nothing has arrived yet">
          It stands in for your application. Each delivery shows here, with the request that your code would get.
        </EmptyState>
      )}
      {webhook && (
        <div className="flex flex-wrap justify-between gap-2 border-t bg-canvas px-4 py-2.5">
          <Button size="sm" disabled={!route} loading={send.isPending} onClick={() => send.mutate()}>
            <Send /> Send one now
          </Button>
          <ConfirmDialog
            trigger={
              <Button size="sm" variant="ghost">
                Remove the test inbox…
              </Button>
            }
            title="Remove the test inbox?"
            description="Its route and its webhook are deleted. The test emails stay, and you can open it again at any time."
            confirmLabel="Remove"
            onConfirm={() => remove.mutateAsync()}
          />
        </div>
      )}
      <AttemptDrawer />
    </Card>
  );
}
