import type { Condition } from '@/lib/contracts/route-fields';
import type { TestedCondition } from '@/lib/contracts/timeline';
import { conditionKey } from '@/lib/mail/routing/conditions';
import { routeEmail, type RecipientRoutes, type Routing } from '@/lib/mail/routing/route-email';

/** All that routing may ask about an email, each once. */
export function conditionsOf(recipients: RecipientRoutes[]): Condition[] {
  const routes = new Set(recipients.flatMap(({ routes }) => routes));
  const conditions = [...routes].flatMap((route) => (route.enabled ? route.conditions : []));
  return [...new Map(conditions.map((condition) => [conditionKey(condition), condition])).values()];
}

/** `tested` has the result of each of `conditionsOf(recipients)`. */
export function applyRoutes(recipients: RecipientRoutes[], tested: TestedCondition[]): Routing {
  const results = new Map(tested.map((result) => [conditionKey(result), result]));
  return routeEmail(recipients, (condition) => results.get(conditionKey(condition)) as TestedCondition);
}
