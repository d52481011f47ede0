import type { User, UserChanges } from '@/lib/contracts/team';
import { recordAudit } from '@/lib/services/audit/record-audit';
import { keepAnAdmin } from './keep-an-admin';
import { changeTeam, findUser, toUser, withLink, type Author } from './user-rows';

export function updateUser({ id, name, role }: UserChanges, author: Author): Promise<User> {
  return changeTeam(async (tx) => {
    const before = await findUser(tx, id);
    const record = (summary: string) => recordAudit(tx, author, 'user.updated', id, summary);
    if (role && role !== before.role) {
      await keepAnAdmin(tx, before);
      await record(`Changed the role of ${before.email} from ${before.role} to ${role}.`);
    }
    if (name && name !== before.name) await record(`Renamed ${before.email} from "${before.name}" to "${name}".`);
    return toUser(await tx.user.update({ where: { id }, data: { name, role }, ...withLink }));
  });
}
