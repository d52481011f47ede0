import type { Actor } from '@/lib/contracts/roles';
import type { RouteChanges } from '@/lib/contracts/routes';
import { describeChanges } from '@/lib/services/audit/describe-changes';
import { recordAudit } from '@/lib/services/audit/record-audit';
import { changeRouting } from './change-routing';
import { checkRoute } from './check-route';
import { findRoute } from './get-route';
import { presentRoute } from './present-route';

export const updateRoute = ({ id, ...changes }: RouteChanges, actor: Actor) =>
  changeRouting(async (tx) => {
    const stored = await findRoute(tx, id);
    const changed = Object.keys(changes);
    if (!changed.length) return stored;
    await checkRoute(tx, { ...stored, ...changes });
    const row = await tx.route.update({ where: { id }, data: changes });
    await recordAudit(tx, actor, 'route.updated', id, describeChanges('route', row.name, changed));
    return presentRoute(row);
  });
