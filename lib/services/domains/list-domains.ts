import type { Paging } from '@/lib/contracts/fields';
import type { Domain } from '@/lib/contracts/overview';
import { config } from '@/lib/infra/config';
import { db } from '@/lib/infra/db';
import { createUncachedResolver, isNoRecord, type Resolve } from '@/lib/infra/dns';
import { canonicalParts } from '@/lib/mail/address';

/** Asks DNS what it says now. */
async function checkDomain(resolve: Resolve, name: string): Promise<Omit<Domain, 'routeCount'>> {
  const { hostname } = config();
  const records = [{ type: 'MX' as const, name, priority: 10, value: hostname }];
  try {
    // Any name below a wildcard shows whether its record is there.
    const answer = await resolve(name.replace('*', 'mailslot-check'), 'MX');
    const found = answer
      .map(({ priority, exchange }) => ({ priority, value: exchange.toLowerCase() }))
      .sort((a, b) => a.priority - b.priority);
    // Senders try the lowest number first, so being only a fallback is not enough.
    const here = found.some(({ priority, value }) => value === hostname && priority === found[0]?.priority);
    return { name, records, found, status: here ? 'verified' : found.length ? 'elsewhere' : 'missing' };
  } catch (error) {
    return { name, records, found: [], status: isNoRecord(error) ? 'missing' : 'unknown' };
  }
}

/** By name. */
export async function listDomains({ limit, cursor = '' }: Paging) {
  const routes = await db().route.findMany({ select: { recipient: true } });
  const served = Map.groupBy(routes, ({ recipient }) => canonicalParts(recipient).domain);
  const names = [...served.keys()].filter((name) => name > cursor).sort();
  const resolve = createUncachedResolver(config().dnsServers);
  const data = await Promise.all(
    names
      .slice(0, limit)
      .map(async (name) => ({ ...(await checkDomain(resolve, name)), routeCount: served.get(name)?.length ?? 0 })),
  );
  return { data, nextCursor: names.length > limit ? (data.at(-1)?.name ?? null) : null };
}
