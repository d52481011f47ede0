import type { Actor } from '@/lib/contracts/roles';
import { DEFAULT_PRIORITY, type NewRoute } from '@/lib/contracts/routes';
import { newId } from '@/lib/infra/ids';
import { recordAudit } from '@/lib/services/audit/record-audit';
import { changeRouting } from './change-routing';
import { checkRoute } from './check-route';
import { presentRoute } from './present-route';

export const createRoute = (given: NewRoute, actor: Actor) =>
  changeRouting(async (tx) => {
    const data = { id: newId(), priority: DEFAULT_PRIORITY, stop: false, enabled: true, conditions: [], ...given };
    await checkRoute(tx, data);
    const row = await tx.route.create({ data });
    await recordAudit(tx, actor, 'route.created', row.id, `Created the route "${row.name}" for ${row.recipient}.`);
    return presentRoute(row);
  });
