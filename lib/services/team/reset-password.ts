import type { User } from '@/lib/contracts/team';
import { recordAudit } from '@/lib/services/audit/record-audit';
import { issueUserLink } from './links';
import { authorId, changeTeam, findUser, toUser, withLink, type Author } from './user-rows';

/** The old password and every login end now rather than when the link is used, since a thief may hold them. */
export function resetPassword(id: string, author: Author): Promise<User & { link: string }> {
  return changeTeam(async (tx) => {
    const { email, passwordHash } = await findUser(tx, id);
    const link = await issueUserLink(tx, id, await authorId(tx, author));
    const row = await tx.user.update({ where: { id }, data: { passwordHash: null, loginIds: [] }, ...withLink });
    const summary = passwordHash ? `Reset the password of ${email}.` : `Made a new link for ${email}.`;
    await recordAudit(tx, author, 'user.password_reset', id, summary);
    return { ...toUser(row), link };
  });
}
