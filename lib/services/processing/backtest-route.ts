import { ApiError, invalidFields } from '@/lib/contracts/errors';
import type { RouteDraft } from '@/lib/contracts/routes';
import { db } from '@/lib/infra/db';
import { routesForRecipients } from '@/lib/mail/routing/route-email';
import { RouteTable } from '@/lib/mail/routing/route-table';
import { digestOf } from '@/lib/services/emails/event-email';
import { listEmails } from '@/lib/services/emails/list-emails';
import { messageConditions } from './apply-routes';
import { routeAgain } from './route-again';
import { patternProblems } from '@/lib/services/routes/check-route';

const RECENT_EMAILS = 500;
const SAMPLE_SIZE = 10;
const OPEN_AT_ONCE = 25;
/** The editor asks at every pause in typing, and a test of the body reads each covered message whole. */
const MAX_READ_BYTES = 200 * 1024 * 1024;

/** The newest emails whose bodies, where the route needs them, fit in what one backtest may read. */
export function withinReadLimit<Reading extends { email: { recipients: string[]; sizeBytes: number } }>(
  readings: Reading[],
  table: RouteTable,
): Reading[] {
  let bytes = 0;
  return readings.filter(({ email }, index) => {
    const conditions = messageConditions(routesForRecipients(table, email.recipients));
    if (conditions.some(({ field }) => field === 'body')) bytes += email.sizeBytes;
    return index === 0 || bytes <= MAX_READ_BYTES;
  });
}

function unlessDeleted(error: unknown): undefined {
  if (!(error instanceof ApiError && error.code === 'not_found')) throw error;
}

/** Tries the draft alone: other routes that would stop before it are not considered. */
export async function backtestRoute({ recipient, conditions = [] }: RouteDraft) {
  const problems = patternProblems(conditions, 'route.');
  if (problems.length) throw invalidFields(problems);
  const table = new RouteTable([
    { id: 'draft', name: '', recipient, conditions, priority: 0, stop: false, enabled: true, actions: [] },
  ]);

  const recent = await db().reading.findMany({
    orderBy: { emailId: 'desc' },
    take: RECENT_EMAILS,
    select: { digest: true, email: true },
  });
  const readings = withinReadLimit(recent, table);
  const ids: string[] = [];
  for (let start = 0; start < readings.length; start += OPEN_AT_ONCE) {
    const tries = readings.slice(start, start + OPEN_AT_ONCE).map(async (reading) => {
      const routing = await routeAgain(table, reading.email, digestOf(reading)).catch(unlessDeleted);
      return routing?.record.some(({ routes }) => routes[0]?.result === 'matched') ? [reading.email.id] : [];
    });
    ids.push(...(await Promise.all(tries)).flat());
  }
  const { data: sample } = await listEmails({ ids: ids.slice(0, SAMPLE_SIZE), limit: SAMPLE_SIZE });
  return { checked: readings.length, matched: ids.length, sample };
}
