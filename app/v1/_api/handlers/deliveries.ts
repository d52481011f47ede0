import { api } from '@/app/v1/_api/implementer';
import { dismissDelivery } from '@/lib/services/deliveries/dismiss-delivery';
import { downloadBody } from '@/lib/services/deliveries/download-body';
import { getDelivery } from '@/lib/services/deliveries/get-delivery';
import { listChains } from '@/lib/services/deliveries/list-chains';
import { listDeliveries } from '@/lib/services/deliveries/list-deliveries';
import { retryDelivery } from '@/lib/services/deliveries/retry-now';
import { replayDelivery } from '@/lib/services/replays/replay-delivery';
import { cancelBulkReplay } from '@/lib/services/replays/cancel-bulk-replay';
import { getBulkReplay, listBulkReplays } from '@/lib/services/replays/read-bulk-replays';
import { startBulkReplay } from '@/lib/services/replays/start-bulk-replay';

export const deliveries = {
  list: api.deliveries.list.handler(({ input }) => listDeliveries(input)),
  chains: api.deliveries.chains.handler(({ input }) => listChains(input)),
  get: api.deliveries.get.handler(({ input }) => getDelivery(input.id)),
  body: api.deliveries.body.handler(({ input, context }) => downloadBody(input.id, input.attempt, context.actor)),
  replay: api.deliveries.replay.handler(({ input, context }) => replayDelivery(input.id, context.actor)),
  retry: api.deliveries.retry.handler(({ input, context }) => retryDelivery(input.id, context.actor)),
  dismiss: api.deliveries.dismiss.handler(({ input, context }) => dismissDelivery(input.id, context.actor)),
};

export const replays = {
  list: api.replays.list.handler(({ input }) => listBulkReplays(input)),
  create: api.replays.create.handler(({ input, context }) => startBulkReplay(input, context.actor)),
  get: api.replays.get.handler(({ input }) => getBulkReplay(input.id)),
  cancel: api.replays.cancel.handler(({ input, context }) => cancelBulkReplay(input.id, context.actor)),
};
