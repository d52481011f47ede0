import { z } from 'zod';
import { emailSummary } from './emails';
import { byId, id, pageOf, paging, requiredText, time, typedText } from './fields';
import { operation } from './operation';
import { action, condition, newCondition, recipientPattern } from './route-fields';

export const DEFAULT_PRIORITY = 100;
export const MAX_CONDITIONS = 50;
export const MAX_ACTIONS = 20;

const route = z.object({
  id: z.string(),
  name: z.string(),
  recipient: z.string(),
  priority: z.int(),
  stop: z.boolean(),
  enabled: z.boolean(),
  conditions: z.array(condition),
  actions: z.array(action),
  createdAt: time,
  updatedAt: time,
});
export type Route = z.infer<typeof route>;

export const newRoute = z.strictObject({
  name: requiredText(200),
  recipient: recipientPattern,
  priority: z.int().min(-1e9).max(1e9).optional().describe(`Lower runs first. By default ${DEFAULT_PRIORITY}.`),
  stop: z.boolean().optional().describe('When it matches, later routes do not run.'),
  enabled: z.boolean().optional(),
  conditions: z.array(newCondition).max(MAX_CONDITIONS).optional(),
  actions: z.array(action).min(1, 'Give at least one action.').max(MAX_ACTIONS),
});
export type NewRoute = z.infer<typeof newRoute>;

const routeChanges = newRoute.partial().extend({ id });
export type RouteChanges = z.infer<typeof routeChanges>;

const draft = z.object(newRoute.pick({ recipient: true, conditions: true }).shape);
export type RouteDraft = z.infer<typeof draft>;

const routeQuery = z.strictObject({
  ...paging,
  q: typedText(320).optional().describe('Part of the name or the recipient.'),
  webhookId: id.optional(),
  order: z.enum(['newest', 'priority']).default('newest').describe('`priority` is the order in which routes run.'),
});
export type RouteQuery = z.infer<typeof routeQuery>;

export const routes = {
  list: operation('viewer', 'GET', '/routes', 'List routes').input(routeQuery).output(pageOf(route)),
  create: operation('admin', 'POST', '/routes', 'Create a route', { successStatus: 201 }).input(newRoute).output(route),
  get: operation('viewer', 'GET', '/routes/{id}', 'Get a route')
    .input(byId)
    .output(
      route.extend({
        bouncesIfDeleted: z.boolean().describe('True when no other route covers all of its recipients.'),
      }),
    ),
  update: operation('admin', 'PATCH', '/routes/{id}', 'Change a route').input(routeChanges).output(route),
  delete: operation('admin', 'DELETE', '/routes/{id}', 'Delete a route', { successStatus: 204 })
    .input(byId)
    .output(z.void()),
  move: operation('admin', 'POST', '/routes/{id}/move', 'Move a route next to another', {
    description: 'Changes as few priorities as it takes.',
  })
    .input(z.strictObject({ id, position: z.enum(['before', 'after']), routeId: id }))
    .output(route),
  backtest: operation('viewer', 'POST', '/routes/backtest', 'Try a draft on the last 500 emails')
    .input(z.strictObject({ route: draft }))
    .output(z.object({ checked: z.int(), matched: z.int(), sample: z.array(emailSummary) })),
};
