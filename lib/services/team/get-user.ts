import { ApiError } from '@/lib/contracts/errors';
import type { User } from '@/lib/contracts/team';
import { db } from '@/lib/infra/db';
import { findUser, toUser, withLink } from './user-rows';

export const getUser = async (id: string): Promise<User> => toUser(await findUser(db(), id));

export async function getUserByEmail(email: string): Promise<User> {
  const row = await db().user.findUnique({ where: { email }, ...withLink });
  if (!row) throw new ApiError('not_found', `There is no user with the address ${email}.`);
  return toUser(row);
}
