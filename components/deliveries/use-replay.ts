import { useMutation } from '@tanstack/react-query';
import { toast } from 'sonner';
import { client } from '@/lib/client/api';
import { withoutBidiControls } from '@/lib/client/format';
import type { Delivery } from '@/lib/contracts/deliveries';

const POLL_MS = 400;
const MAX_POLLS = 30;

/** The replay once it has had its first attempt, or as it stands when that takes too long. */
async function firstOutcome(queued: Delivery): Promise<Delivery> {
  let replay = queued;
  for (let polls = 0; polls < MAX_POLLS && !replay.lastAttempt && !replay.webhook.paused; polls++) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    // The replay is queued whatever happens to this call, so its failure must not read as the replay's.
    const page = await client.deliveries.list({ ids: [queued.id] }).catch(() => undefined);
    replay = page?.data[0] ?? replay;
  }
  return replay;
}

function announce({ status, lastAttempt, webhook }: Delivery) {
  if (status === 'delivered') return toast.success(`Replayed and delivered to ${webhook.name}`);
  if (!lastAttempt) {
    const description = webhook.paused
      ? `It is sent once ${webhook.name} is resumed.`
      : `${webhook.name} has not answered yet.`;
    return toast.info('The replay is queued', { description });
  }
  const description = withoutBidiControls(lastAttempt.cause.summary);
  return toast.error(status === 'failed' ? 'The replay failed too' : 'The replay failed, and will be retried', {
    description,
  });
}

/** Stays pending until the receiver has answered, and then says how it went, even if its row has left the list. */
export const useReplay = () =>
  useMutation({
    mutationFn: async (id: string) => firstOutcome(await client.deliveries.replay({ id })),
    onSuccess: (replay) => void announce(replay),
  });
