import pLimit from 'p-limit';
import { ApiError, invalidFields } from '@/lib/contracts/errors';
import type { RouteDraft } from '@/lib/contracts/routes';
import { db } from '@/lib/infra/db';
import { depthToTest } from '@/lib/mail/routing/conditions';
import { routesForRecipients } from '@/lib/mail/routing/route-email';
import { RouteTable } from '@/lib/mail/routing/route-table';
import { listEmails } from '@/lib/services/emails/list-emails';
import { conditionsOf } from './apply-routes';
import { routeAgain } from './route-again';
import { patternProblems } from '@/lib/services/routes/check-route';

const RECENT_EMAILS = 500;
const SAMPLE_SIZE = 10;
const OPEN_AT_ONCE = 10;
/** The editor asks at every pause in typing, and a test of the body reads each covered message whole. */
const MAX_READ_BYTES = 200 * 1024 * 1024;

/** The newest emails whose bodies, where the route needs them, fit in what one backtest may read. */
export function withinReadLimit<Email extends { recipients: string[]; sizeBytes: number }>(
  emails: Email[],
  table: RouteTable,
): Email[] {
  let bytes = 0;
  return emails.filter(({ recipients, sizeBytes }, index) => {
    if (depthToTest(conditionsOf(routesForRecipients(table, recipients))) === 'whole') bytes += sizeBytes;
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
    select: { email: { select: { id: true, recipients: true, sizeBytes: true } } },
  });
  const emails = withinReadLimit(
    recent.map(({ email }) => email),
    table,
  );
  const matches = await pLimit(OPEN_AT_ONCE).map(emails, async (email) => {
    const routing = await routeAgain(table, email).catch(unlessDeleted);
    return routing?.record.some(({ routes }) => routes[0]?.result === 'matched') ? [email.id] : [];
  });
  const ids = matches.flat();
  const { data: sample } = await listEmails({ ids: ids.slice(0, SAMPLE_SIZE), limit: SAMPLE_SIZE });
  return { checked: emails.length, matched: ids.length, sample };
}
