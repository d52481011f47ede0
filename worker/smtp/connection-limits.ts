import { inNetworks, LOOPBACK_NETWORKS } from '@/lib/infra/networks';
import { subscriberOf } from '@/lib/infra/subscriber';
import type { Connection } from './connection';

const MAX_CONNECTIONS = 1000;
const MAX_PER_ADDRESS = 50;
/** When the server is full, a connection that has achieved nothing for this long gives way to a new one. */
const IDLE_BEFORE_EVICTION_MS = 5000;

export class ConnectionLimits {
  private readonly admitted = new Map<Connection, string | undefined>();
  private readonly perClient = new Map<string, number>();

  /** Gives the reason when the connection must be refused. */
  admit(connection: Connection): string | undefined {
    const { remoteAddress } = connection;
    const client = inNetworks(remoteAddress, LOOPBACK_NETWORKS) ? undefined : subscriberOf(remoteAddress);
    const fromClient = client ? (this.perClient.get(client) ?? 0) : 0;
    if (fromClient >= MAX_PER_ADDRESS) return 'Too many connections from your address, please try again later';
    if (this.admitted.size >= MAX_CONNECTIONS && !this.evictIdlest())
      return 'Too many connections, please try again later';
    this.admitted.set(connection, client);
    if (client) this.perClient.set(client, fromClient + 1);
    return undefined;
  }

  leave(connection: Connection): void {
    const client = this.admitted.get(connection);
    this.admitted.delete(connection);
    if (!client) return;
    const remaining = (this.perClient.get(client) ?? 1) - 1;
    if (remaining) this.perClient.set(client, remaining);
    else this.perClient.delete(client);
  }

  private evictIdlest(): boolean {
    const idlest = [...this.admitted.keys()].reduce((one, other) => (other.progressAt < one.progressAt ? other : one));
    if (performance.now() - idlest.progressAt < IDLE_BEFORE_EVICTION_MS) return false;
    this.leave(idlest);
    idlest.send(421, '4.4.2 Too slow while others are waiting, closing the connection');
    return true;
  }
}
