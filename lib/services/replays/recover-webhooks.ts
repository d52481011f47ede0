import { DEFAULT_REPLAY_RATE } from '@/lib/contracts/replays';
import { db, type Transaction } from '@/lib/infra/db';
import { newId } from '@/lib/infra/ids';
import { asPending, planReplay } from '@/lib/services/deliveries/new-delivery';
import { lockEmail } from '@/lib/services/emails/lock-email';
import { replayable, type ReplayScope } from './replayable';
import { countReplayable, createBulkReplay } from './start-bulk-replay';

const REQUESTER = { name: 'Replay on recovery' };

interface Troubled {
  id: string;
  since: Date;
  failing: boolean;
  replayOnRecovery: boolean;
  ratePerSecond: number | null;
}

// A failing webhook is probed after a tenth of the outage's length of silence: at least 3 seconds, at most 2 minutes.
const lockTroubled = (tx: Transaction) => tx.$queryRaw<Troubled[]>`
  SELECT w.id, s.unrecovered_since AS since, s.failing_since IS NOT NULL AS failing,
    w.replay_on_recovery AS "replayOnRecovery", w.rate_per_second AS "ratePerSecond"
  FROM webhook_state s JOIN webhook w ON w.id = s.webhook_id
  WHERE s.unrecovered_since IS NOT NULL AND w.deleted_at IS NULL AND NOT w.paused
    AND (s.failing_since IS NULL OR (w.replay_on_recovery
      AND now() - s.last_failure_at > least(greatest((now() - s.failing_since) / 10, '3 seconds'), '2 minutes')))
    AND NOT EXISTS (SELECT FROM delivery WHERE webhook_id = w.id AND status = 'pending' AND origin = 'probe')
  FOR UPDATE OF s SKIP LOCKED`;

/** When all has failed for good and no mail comes, only a probe can find out that the receiver is back. */
async function probe(tx: Transaction, scope: ReplayScope): Promise<void> {
  // At random, so that one email which the receiver cannot take does not hide its recovery.
  const [picked] = await tx.$queryRaw<{ id: string; emailId: string }[]>`
    SELECT * FROM (SELECT id, email_id AS "emailId" FROM delivery d WHERE ${replayable(scope)} ORDER BY id DESC LIMIT 100) newest
    ORDER BY random() LIMIT 1`;
  if (!picked) return;
  await lockEmail(tx, picked.emailId);
  const source = await tx.delivery.findUniqueOrThrow({ where: { id: picked.id } });
  await tx.delivery.createMany({
    data: asPending(planReplay(source, { origin: 'probe', requestedBy: REQUESTER.name })),
    skipDuplicates: true,
  });
}

/** For webhooks with `replayOnRecovery`: probes those that are failing, and replays what failed once they answer again. */
export const recoverWebhooks = () =>
  db().$transaction(async (tx) => {
    for (const { id: webhookId, since, failing, replayOnRecovery, ratePerSecond } of await lockTroubled(tx)) {
      const scope: ReplayScope = {
        id: newId(),
        origin: 'recovery',
        filter: { webhookId, status: 'failed', finishedSince: since.toISOString() },
      };
      if (failing) await probe(tx, scope);
      else {
        const count = replayOnRecovery ? (await countReplayable(tx, scope)).count : 0;
        if (count) await createBulkReplay(tx, scope, count, ratePerSecond ?? DEFAULT_REPLAY_RATE, REQUESTER);
        await tx.webhookState.update({ where: { webhookId }, data: { unrecoveredSince: null } });
      }
    }
  });
