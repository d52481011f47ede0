import { ApiError } from '@/lib/contracts/errors';
import { hasJoined } from '@/lib/contracts/team';
import type { Transaction } from '@/lib/infra/db';
import { toUser, withLink, type UserRow } from './user-rows';

/** Refuses to let the last admin go. One who is only invited is no successor, as the link may never be used. */
export async function keepAnAdmin(tx: Transaction, leaving: UserRow): Promise<void> {
  if (leaving.role !== 'admin') return;
  const others = await tx.user.findMany({ where: { role: 'admin', id: { not: leaving.id } }, ...withLink });
  if (others.some((other) => hasJoined(toUser(other)) || !hasJoined(toUser(leaving)))) return;
  const advice = others.length > 0 ? 'Wait until an invited admin has joined.' : 'Make someone else an admin first.';
  throw new ApiError('conflict', `${leaving.email} is the last admin. ${advice}`);
}
