import type { Actor } from '@/lib/contracts/roles';
import type { RouteChanges } from '@/lib/contracts/routes';
import { describeChanges } from '@/lib/services/audit/describe-changes';
import { recordAudit } from '@/lib/services/audit/record-audit';
import { changeRouting } from './change-routing';
import { checkRoute } from './check-route';
import { findRoute } from './get-route';
import { presentRoute } from './present-route';
import { routeChanges } from './route-changes';

export const updateRoute = ({ id, ...given }: RouteChanges, actor: Actor) =>
  changeRouting(async (tx) => {
    const stored = await findRoute(tx, id);
    const wanted = { ...stored, ...given };
    await checkRoute(tx, wanted);
    const changes = await routeChanges(tx, stored, wanted);
    if (!changes.length) return stored;
    const row = await tx.route.update({ where: { id }, data: given });
    await recordAudit(tx, actor, 'route.updated', id, describeChanges('route', row.name, changes), { changes });
    return presentRoute(row);
  });
