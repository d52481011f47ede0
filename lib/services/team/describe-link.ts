import { db } from '@/lib/infra/db';
import { findInvitedUser, isSetupToken } from './links';

// Looking at a link does not use it up, since chat programs and mail filters open links to preview them.

export const isSetupLinkGood = (token: string) => isSetupToken(db(), token);

export async function describeInvitation(token: string) {
  const user = await findInvitedUser(db(), token);
  return user
    ? { email: user.email, name: user.name, role: user.role, isReset: Boolean(user.lastSignInAt) }
    : undefined;
}
