import { testSender } from './conditions';
import type { RouteRule, RouteTable } from './route-table';

export const rejectAction = (route: Pick<RouteRule, 'actions'>) =>
  route.actions.find((action) => action.type === 'reject');

/** Blocking one sender at `*@example.com` must not open every address there to everyone else. */
export const opensAddress = (route: RouteRule) => !(rejectAction(route) && route.recipient.includes('*'));

interface RecipientRefusal {
  reason: 'no_route' | 'rejected';
  message: string;
}

/** Why mail from this sender to this address is refused, if it is. */
export function judgeRecipient(table: RouteTable, mailFrom: string, address: string): RecipientRefusal | undefined {
  if (table.isPostmaster(address)) return undefined;
  const routes = table.routesFor(address);
  for (const route of routes) {
    const reject = route.enabled && rejectAction(route);
    if (reject && route.conditions.every((condition) => testSender(condition, mailFrom).passed)) {
      return { reason: 'rejected', message: reject.message };
    }
  }
  return routes.some(opensAddress) ? undefined : { reason: 'no_route', message: 'No such recipient here' };
}
