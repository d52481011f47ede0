import { invalidField } from '@/lib/contracts/errors';
import type { Actor } from '@/lib/contracts/roles';
import type { PasswordChange } from '@/lib/contracts/team';
import { db } from '@/lib/infra/db';
import { recordAudit } from '@/lib/services/audit/record-audit';
import { hashPassword, verifyPassword } from './passwords';
import { throttled } from './throttle';
import { changeTeam, findUser, ownUserId } from './user-rows';

const wrongPassword = () => invalidField('currentPassword', 'This is not your current password.');

/** Ends every login of the user, the caller's too: a stolen cookie would be a copy of that one. */
export async function changePassword({ currentPassword, newPassword }: PasswordChange, actor: Actor): Promise<void> {
  const { id, passwordHash } = await findUser(db(), ownUserId(actor));
  if (!(await throttled([['change', id]], () => verifyPassword(currentPassword, passwordHash)))) throw wrongPassword();
  const data = { passwordHash: await hashPassword(newPassword), loginIds: [] };
  await changeTeam(async (tx) => {
    const { count } = await tx.user.updateMany({ where: { id, passwordHash }, data });
    if (count === 0) throw wrongPassword();
    await recordAudit(tx, actor, 'user.password_set', id, 'Changed their password.');
  });
}
