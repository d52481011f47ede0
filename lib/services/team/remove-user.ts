import { recordAudit } from '@/lib/services/audit/record-audit';
import { keepAnAdmin } from './keep-an-admin';
import { changeTeam, findUser, type Author } from './user-rows';

export function removeUser(id: string, author: Author): Promise<void> {
  return changeTeam(async (tx) => {
    const user = await findUser(tx, id);
    await keepAnAdmin(tx, user);
    await tx.user.delete({ where: { id } });
    await recordAudit(tx, author, 'user.deleted', id, `Removed ${user.email}.`);
  });
}
