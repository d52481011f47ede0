import type { ThreadPools } from '@/worker/processing/thread-pools';
import type { HeldDelivery } from './attempt-delivery';
import { Lane } from './lane';

/** This worker's lanes, one for each webhook that it has had to do with. */
export class Dispatcher {
  private readonly lanes = new Map<string, Lane>();
  private stopping = false;

  constructor(
    private readonly workerId: string,
    private readonly threads: ThreadPools,
  ) {}

  wake(webhookId: string): void {
    if (!this.stopping) this.lane(webhookId).wake();
  }

  /** Runs the commit that creates these deliveries, and sends them without reading them back. */
  async handOver(deliveries: HeldDelivery[], commit: () => Promise<boolean>): Promise<void> {
    const taken = this.stopping ? [] : deliveries;
    for (const { id, webhookId } of taken) this.lane(webhookId).expect(id);
    let committed = false;
    try {
      committed = await commit();
    } finally {
      for (const delivery of taken) this.lane(delivery.webhookId).arrived(delivery, committed);
    }
  }

  async stop(): Promise<void> {
    this.stopping = true;
    await Promise.all([...this.lanes.values()].map((lane) => lane.stop()));
  }

  private lane(webhookId: string): Lane {
    const lane = this.lanes.get(webhookId) ?? new Lane(webhookId, this.workerId, this.threads);
    this.lanes.set(webhookId, lane);
    return lane;
  }
}
