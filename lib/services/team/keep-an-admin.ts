import { ApiError } from '@/lib/contracts/errors';
import type { Transaction } from '@/lib/infra/db';
import type { UserRow } from './user-rows';

const hasJoined = (user: Pick<UserRow, 'passwordHash' | 'lastSignInAt'>) =>
  Boolean(user.passwordHash ?? user.lastSignInAt);

/** Refuses to let the last admin go. One who is only invited is no successor, as the link may never be used. */
export async function keepAnAdmin(tx: Transaction, leaving: UserRow): Promise<void> {
  if (leaving.role !== 'admin') return;
  const others = await tx.user.findMany({ where: { role: 'admin', id: { not: leaving.id } } });
  if (others.some((other) => hasJoined(other) || !hasJoined(leaving))) return;
  const advice = others.length > 0 ? 'Wait until an invited admin has joined.' : 'Make someone else an admin first.';
  throw new ApiError('conflict', `${leaving.email} is the last admin. ${advice}`);
}
