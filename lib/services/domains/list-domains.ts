import type { Paging } from '@/lib/contracts/fields';
import type { Domain } from '@/lib/contracts/overview';
import { config } from '@/lib/infra/config';
import { db } from '@/lib/infra/db';
import { createUncachedResolver, isNoRecord, type Resolve } from '@/lib/infra/dns';
import { canonicalParts } from '@/lib/mail/address';

async function addressesOf(resolve: Resolve, host: string): Promise<string[]> {
  const lookUp = (type: 'A' | 'AAAA') =>
    resolve(host, type).catch((error: unknown) => (isNoRecord(error) ? [] : Promise.reject(error)));
  return host ? (await Promise.all([lookUp('A'), lookUp('AAAA')])).flat() : [];
}

/** RFC 5321 section 5.1: senders try the lowest number first, and choose at random among equals. */
async function statusOf(resolve: Resolve, found: Domain['found']): Promise<Domain['status']> {
  const { hostname } = config();
  const first = found.filter(({ priority }) => priority === found[0]?.priority).map(({ value }) => value);
  if (!first.includes(hostname)) return found.length ? 'elsewhere' : 'missing';
  const rivals = first.filter((host) => host !== hostname);
  if (!rivals.length) return 'verified';
  // Several workers may each have a record. Such a name is ours when the hostname has all of its addresses.
  const [ours = [], ...theirs] = await Promise.all([hostname, ...rivals].map((host) => addressesOf(resolve, host)));
  const areOurs = theirs.every((addresses) => addresses.length && addresses.every((one) => ours.includes(one)));
  return areOurs ? 'verified' : 'shared';
}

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
    return { name, records, found, status: await statusOf(resolve, found) };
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
