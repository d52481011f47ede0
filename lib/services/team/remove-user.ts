import type { Grants, Removal } from '@/lib/contracts/team';
import { recordAudit } from '@/lib/services/audit/record-audit';
import { findGrants, revokeGrants } from './grants';
import { keepAnAdmin } from './keep-an-admin';
import { changeTeam, findUser, type Author } from './user-rows';

/** Gives the keys and invitations that the user had handed out, whether revoked or not. */
export function removeUser(id: string, { revoke, keep = [] }: Removal, author: Author): Promise<Grants> {
  return changeTeam(async (tx) => {
    const user = await findUser(tx, id);
    await keepAnAdmin(tx, user);
    const grants = await findGrants(tx, id);
    if (revoke) await revokeGrants(tx, grants, keep, author);
    await tx.user.delete({ where: { id } });
    await recordAudit(tx, author, 'user.deleted', id, `Removed ${user.email}.`);
    return grants;
  });
}
