import type { Condition } from '@/lib/contracts/route-fields';
import type { TestedCondition } from '@/lib/contracts/timeline';
import type { EmailDigest } from '@/lib/mail/digest';
import { conditionKey, needsMessage, testDigest } from '@/lib/mail/routing/conditions';
import { routeEmail, type RecipientRoutes, type Routing } from '@/lib/mail/routing/route-email';

/** The conditions that must be tested on the parsed message, each once. */
export function messageConditions(recipients: RecipientRoutes[]): Condition[] {
  const conditions = recipients.flatMap(({ routes }) =>
    routes.flatMap((route) => (route.enabled ? route.conditions.filter(needsMessage) : [])),
  );
  return [...new Map(conditions.map((condition) => [conditionKey(condition), condition])).values()];
}

/** `tested` has the results of `messageConditions`. */
export function applyRoutes(
  recipients: RecipientRoutes[],
  mailFrom: string,
  digest: EmailDigest,
  tested: TestedCondition[],
): Routing {
  const results = new Map(tested.map((result) => [conditionKey(result), result]));
  return routeEmail(
    recipients,
    (condition) => results.get(conditionKey(condition)) ?? testDigest(condition, mailFrom, digest),
  );
}
