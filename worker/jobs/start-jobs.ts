import { setMaxListeners } from 'node:events';
import { db } from '@/lib/infra/db';
import { consumeJobs, enqueue } from '@/lib/infra/queue';
import { raiseAlerts } from '@/lib/services/alerts/raise-alerts';
import { sendAlerts } from '@/lib/services/alerts/send-alerts';
import { findNextDue } from '@/lib/services/deliveries/due-deliveries';
import { announceWorker, PRESENCE_INTERVAL_MS, withdrawWorker } from '@/lib/services/workers/worker-presence';
import { TIDY_INTERVAL_MS, tidySearchIndex } from '@/lib/services/processing/tidy-search-index';
import { advanceBulkReplay, findDueBulkReplays } from '@/lib/services/replays/advance-bulk-replay';
import { recoverWebhooks } from '@/lib/services/replays/recover-webhooks';
import { enforceRetention } from '@/lib/services/retention/enforce-retention';
import { foldStats } from '@/lib/services/stats/fold-stats';
import { findOrphans } from '@/lib/services/store/find-orphans';
import { removeOrphans } from '@/lib/services/store/remove-orphans';
import { abandonDeliveries } from '@/lib/services/webhooks/delete-webhook';
import type { Dispatcher } from '@/worker/delivery/dispatcher';
import type { Processor } from '@/worker/processing/processor';
import { repeat } from './repeat';

const SWEEP_MS = 1000;
const ORPHANS_MS = 5000;
const HOUSEKEEPING_MS = 600_000;

/** The queue wakes this worker on time. The sweep finds the same work from the rows alone, so it runs on a timer and not on the queue. */
export function startJobs(workerId: string, processor: Processor, dispatcher: Dispatcher) {
  async function stepBulkReplay(bulkReplayId: string): Promise<void> {
    const step = await advanceBulkReplay(bulkReplayId);
    for (const webhookId of step?.webhookIds ?? []) dispatcher.wake(webhookId);
    if (step?.nextStepAt) enqueue({ kind: 'replay', bulkReplayId }, step.nextStepAt);
  }

  async function sweepDeliveries(): Promise<void> {
    for (const { webhookId, dueAt, deleted } of await findNextDue()) {
      // An email that was being routed while its webhook was deleted.
      if (deleted) await abandonDeliveries(db(), webhookId, 'Mailslot');
      else if (dueAt <= new Date()) dispatcher.wake(webhookId);
    }
  }

  async function sweepReplays(): Promise<void> {
    await recoverWebhooks();
    for (const { id } of await findDueBulkReplays()) await stepBulkReplay(id);
  }

  const consumer = consumeJobs((job) => {
    if (job.kind === 'process') return processor.catchUp();
    return job.kind === 'deliver' ? dispatcher.wake(job.webhookId) : stepBulkReplay(job.bulkReplayId);
  });

  const stop = new AbortController();
  const { signal } = stop;
  setMaxListeners(0, signal);
  const chores = [
    repeat('presence', PRESENCE_INTERVAL_MS, signal, () => announceWorker(workerId)).then(() =>
      withdrawWorker(workerId),
    ),
    repeat('intake', SWEEP_MS, signal, () => processor.catchUp()),
    repeat('deliveries', SWEEP_MS, signal, sweepDeliveries),
    repeat('replays', SWEEP_MS, signal, sweepReplays),
    repeat('search index', TIDY_INTERVAL_MS, signal, tidySearchIndex),
    repeat('alerts', SWEEP_MS, signal, () => raiseAlerts().then(sendAlerts)),
    repeat('retention', HOUSEKEEPING_MS, signal, () => enforceRetention(signal).then(foldStats)),
    repeat('store scan', HOUSEKEEPING_MS, signal, () => findOrphans(signal)),
    repeat('orphans', ORPHANS_MS, signal, () => removeOrphans(signal)),
  ];

  return {
    async stop(): Promise<void> {
      stop.abort();
      await Promise.allSettled([consumer.close(), ...chores]);
    },
  };
}
