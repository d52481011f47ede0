import { hasJoined, type Grants, type User } from '@/lib/contracts/team';
import { db, type Transaction } from '@/lib/infra/db';
import { recordAudit } from '@/lib/services/audit/record-audit';
import { toApiKey } from './api-key-rows';
import { deleteApiKey } from './revoke-api-key';
import { findUser, toUser, withLink, type Author } from './user-rows';

const NOT_JOINED = { passwordHash: null, lastSignInAt: null };

/** An invitation belongs to whoever made its present link. Single sign-on works with no link, or an expired one. */
export async function findGrants(tx: Transaction, userId: string): Promise<Grants> {
  const keys = await tx.apiKey.findMany({ where: { creatorId: userId }, orderBy: { id: 'desc' } });
  const invited = await tx.user.findMany({
    where: {
      id: { not: userId },
      OR: [
        { link: { issuerId: userId, expiresAt: { gt: new Date() } } },
        { ...NOT_JOINED, link: { issuerId: userId } },
        { ...NOT_JOINED, link: null, inviterId: userId },
      ],
    },
    orderBy: { id: 'desc' },
    ...withLink,
  });
  return { apiKeys: keys.map(toApiKey), invitations: invited.map(toUser) };
}

export const listGrants = async (userId: string) => findGrants(db(), (await findUser(db(), userId)).id);

/** Someone who has joined stays on the team, and loses only the link. */
async function revokeInvitation(tx: Transaction, invited: User, author: Author): Promise<void> {
  const { id, email } = invited;
  if (hasJoined(invited)) {
    await tx.signInLink.update({ where: { userId: id }, data: { expiresAt: new Date() } });
    await recordAudit(tx, author, 'user.link_revoked', id, `Revoked the link for ${email}.`);
  } else {
    await tx.user.delete({ where: { id } });
    await recordAudit(tx, author, 'user.deleted', id, `Revoked the invitation of ${email}.`);
  }
}

export async function revokeGrants(tx: Transaction, grants: Grants, keep: string[], author: Author): Promise<void> {
  const goes = ({ id }: { id: string }) => !keep.includes(id);
  for (const key of grants.apiKeys.filter(goes)) await deleteApiKey(tx, key, author);
  for (const invited of grants.invitations.filter(goes)) await revokeInvitation(tx, invited, author);
}
