import { invalidFields } from '@/lib/contracts/errors';
import type { RouteDraft } from '@/lib/contracts/routes';
import { db } from '@/lib/infra/db';
import { RouteTable } from '@/lib/mail/routing/route-table';
import { digestOf } from '@/lib/services/emails/event-email';
import { listEmails } from '@/lib/services/emails/list-emails';
import { routeAgain } from '@/lib/services/routing/route-again';
import { patternProblems } from './check-route';

const RECENT_EMAILS = 500;
const SAMPLE_SIZE = 10;
const OPEN_AT_ONCE = 25;

/** Tries the draft alone: other routes that would stop before it are not considered. */
export async function backtestRoute({ recipient, conditions = [] }: RouteDraft) {
  const problems = patternProblems(conditions, 'route.');
  if (problems.length) throw invalidFields(problems);
  const table = new RouteTable([
    { id: 'draft', name: '', recipient, conditions, priority: 0, stop: false, enabled: true, actions: [] },
  ]);

  const readings = await db().reading.findMany({
    orderBy: { emailId: 'desc' },
    take: RECENT_EMAILS,
    select: { digest: true, email: true },
  });
  const ids: string[] = [];
  for (let start = 0; start < readings.length; start += OPEN_AT_ONCE) {
    const tries = readings.slice(start, start + OPEN_AT_ONCE).map(async (reading) => {
      const { record } = await routeAgain(table, reading.email, digestOf(reading));
      return record.some(({ routes }) => routes[0]?.result === 'matched') ? [reading.email.id] : [];
    });
    ids.push(...(await Promise.all(tries)).flat());
  }
  const { data: sample } = await listEmails({ ids: ids.slice(0, SAMPLE_SIZE), limit: SAMPLE_SIZE });
  return { checked: readings.length, matched: ids.length, sample };
}
