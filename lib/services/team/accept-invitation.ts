import type { Acceptance, User } from '@/lib/contracts/team';
import { db } from '@/lib/infra/db';
import { recordAudit } from '@/lib/services/audit/record-audit';
import { deadLink, findInvitedUser } from './links';
import { hashPassword } from './passwords';
import { changeTeam, nameOnRecord, toUser, withLink } from './user-rows';

/** Sets the password of the user whom an invitation or reset link was made for. */
export async function acceptInvitation({ token, name, password }: Acceptance): Promise<User> {
  if (!(await findInvitedUser(db(), token))) throw deadLink();
  const passwordHash = await hashPassword(password);
  return changeTeam(async (tx) => {
    const invited = await findInvitedUser(tx, token);
    if (!invited) throw deadLink();
    const row = await tx.user.update({
      where: { id: invited.id },
      data: { name, passwordHash, loginIds: [], link: { delete: true } },
      ...withLink,
    });
    const summary = row.lastSignInAt ? 'Chose a new password after a reset.' : 'Accepted the invitation.';
    await recordAudit(tx, { name: nameOnRecord(row) }, 'user.password_set', row.id, summary);
    return toUser(row);
  });
}
