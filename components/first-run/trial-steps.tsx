import { RotateCw, Send, Wrench, Zap } from 'lucide-react';
import Link from 'next/link';
import { DeliveryProgress, needsAttention } from '@/components/deliveries/delivery-state';
import { useReplay } from '@/components/deliveries/use-replay';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import type { Delivery } from '@/lib/contracts/deliveries';
import { GoLive } from './go-live';
import { Step } from './step';
import { TEST_ADDRESS } from './test-email';
import { createTestInbox, sendTestEmail, setFailing, useGuideAction, type TestInbox } from './use-test-inbox';

function Success({ title, delivery }: { title: string; delivery: Delivery }) {
  const timeline = (
    <Link href={`/emails/${delivery.emailId}`} className="link">
      See its timeline
    </Link>
  );
  return <Notice tone="success" title={title} action={timeline} />;
}

export function TrialSteps({ inbox }: { inbox: TestInbox }) {
  const { route, deliveries, isFailing } = inbox;
  const create = useGuideAction(() => createTestInbox(inbox));
  const send = useGuideAction(() => sendTestEmail(inbox, { failing: false }));
  const sendToFail = useGuideAction(() => sendTestEmail(inbox, { failing: true }));
  const mend = useGuideAction(() => setFailing(inbox, false));
  const replay = useReplay();

  const delivered = deliveries.find(({ status, replayOf }) => status === 'delivered' && !replayOf);
  const retrying = deliveries.find(({ status }) => status === 'pending' && isFailing);
  const failed = deliveries.find(({ status }) => status === 'failed');
  const unresolved = deliveries.find(needsAttention);
  const replayed = deliveries.find(({ status, replayOf }) => status === 'delivered' && replayOf);

  const done = [route, delivered, failed, replayed, undefined];
  const current = done.findIndex((sign) => !sign);
  const step = (index: number) =>
    ({ number: index + 1, state: done[index] ? 'done' : index === current ? 'current' : 'later' }) as const;
  const variant = (index: number) => (index === current ? 'primary' : 'secondary');

  return (
    <ol aria-label="Steps">
      <Step {...step(0)} title="Open a test inbox">
        <p>
          This makes a <strong className="font-medium text-ink">route</strong>, which accepts mail for {TEST_ADDRESS},
          and a <strong className="font-medium text-ink">webhook</strong>, which hands it to a receiver that is built
          in.
        </p>
        {!route && (
          <Button variant="primary" loading={create.isPending} onClick={() => create.mutate()}>
            Open the test inbox
          </Button>
        )}
      </Step>
      <Step {...step(1)} title="Send it an email">
        <p>It is stored, checked, routed, signed and delivered, just as real mail is.</p>
        {delivered ? (
          <Success title="Your first email was delivered" delivery={delivered} />
        ) : (
          <Button variant={variant(1)} disabled={!route} loading={send.isPending} onClick={() => send.mutate()}>
            <Send /> Send a test email
          </Button>
        )}
      </Step>
      <Step {...step(2)} title="See what an outage does">
        <p>
          When a receiver is down, Mailslot retries. Here it gives up within seconds; a real webhook can go on for days.
        </p>
        {failed ? (
          <Notice title="Every attempt failed, and the email is safe" />
        ) : retrying ? (
          <Notice
            tone="warning"
            title="The receiver is failing"
            action={
              <p>
                <DeliveryProgress delivery={retrying} />
              </p>
            }
          />
        ) : (
          <Button
            variant={variant(2)}
            disabled={!route}
            loading={sendToFail.isPending}
            onClick={() => sendToFail.mutate()}
          >
            <Zap /> Break the receiver and send another
          </Button>
        )}
      </Step>
      <Step {...step(3)} title="Mend it, and replay">
        <p>
          Once the receiver works again, a replay sends what failed. One click does it for one email or for thousands.
        </p>
        {replayed ? (
          <Success title="The replay was delivered" delivery={replayed} />
        ) : isFailing || !failed ? (
          <Button variant={variant(3)} disabled={!failed} loading={mend.isPending} onClick={() => mend.mutate()}>
            <Wrench /> Mend the receiver
          </Button>
        ) : (
          <Button
            variant={variant(3)}
            loading={replay.isPending}
            onClick={() => replay.mutate((unresolved ?? failed).id)}
          >
            <RotateCw /> Replay the failed email
          </Button>
        )}
      </Step>
      <Step {...step(4)} title="Connect your own application and domain">
        <GoLive />
      </Step>
    </ol>
  );
}
