import type { RefusalReason } from '@/lib/contracts/overview';
import { db } from '@/lib/infra/db';
import { newestFirst } from '@/lib/services/paging';

/** The ways in which a balancer and the settings can disagree, in the words of the log and of `doctor`. */
export const PROXY_FAULTS = {
  no_proxy_header: {
    what: 'is a trusted proxy, but sent no valid PROXY header',
    fix: 'Have it send one (version 1 or 2) as soon as it connects, or take it out of MAILSLOT_TRUSTED_PROXIES.',
  },
  untrusted_proxy: {
    what: 'sent a PROXY header, which is not expected from there',
    fix: 'If it is your own balancer, set MAILSLOT_SMTP_PROXY=true and list it in MAILSLOT_TRUSTED_PROXIES.',
  },
} satisfies Partial<Record<RefusalReason, { what: string; fix: string }>>;

export type ProxyFault = keyof typeof PROXY_FAULTS;

const MAX_ADDRESSES = 5;

/** The addresses that were refused for this most often. */
export async function addressesRefusedFor(reason: ProxyFault, since: Date): Promise<string[]> {
  const { where } = newestFirst({ limit: MAX_ADDRESSES, since: since.toISOString() });
  const rows = await db().refusal.groupBy({
    by: ['clientIp'],
    where: { ...where, reason },
    orderBy: { _count: { clientIp: 'desc' } },
    take: MAX_ADDRESSES,
  });
  return rows.map(({ clientIp }) => clientIp);
}
