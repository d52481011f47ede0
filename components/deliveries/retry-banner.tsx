import { Notice } from '@/components/ui/notice';
import { plural } from '@/lib/contracts/counts';
import type { Webhook } from '@/lib/contracts/webhooks';
import { countRetrying, RetryButton } from './retry-button';

export const waitForRetry = (count: number) => `${plural(count, 'delivery waits', 'deliveries wait')} for a retry`;

/** It stays in place when there is nothing to do, so that the rows below it never move. */
export function RetryBanner({ webhooks }: { webhooks: Webhook[] }) {
  const count = countRetrying(webhooks);
  return (
    <Notice
      title={count ? waitForRetry(count) : 'Nothing can be retried now'}
      action={<RetryButton variant="primary" webhooks={webhooks} />}
      className="mb-4 border bg-canvas"
    >
      <span className="text-muted">Once the receiver works again, one click ends the wait for all of them.</span>
    </Notice>
  );
}
