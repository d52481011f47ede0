import { say } from '@/cli/setup/run.js';
import { emailAddress, newUser } from '@/lib/contracts/team';
import { getUserByEmail } from '@/lib/services/team/get-user';
import { inviteUser } from '@/lib/services/team/invite-user';
import { listUsers } from '@/lib/services/team/list-users';
import { removeUser } from '@/lib/services/team/remove-user';
import { resetPassword } from '@/lib/services/team/reset-password';
import { administer, checked } from './administer';
import { printList, type ListOptions } from './print-list';

export const list = (options: ListOptions) =>
  printList(listUsers, options, {
    EMAIL: (user) => user.email,
    ROLE: (user) => user.role,
    'LAST SIGN-IN': (user) => user.lastSignInAt ?? 'never',
    NAME: (user) => user.name,
  });

export async function add(email: string, options: object): Promise<void> {
  const wanted = checked(newUser, { email, ...options });
  const { link } = await administer((author) => inviteUser(wanted, author));
  say(`Added ${wanted.email} as ${wanted.role}.${link ? ' They choose a password with this one-time link:' : ''}`);
  if (link) console.log(link);
}

export async function reset(address: string): Promise<void> {
  const email = checked(emailAddress, address);
  const { link } = await administer(async (author) => resetPassword((await getUserByEmail(email)).id, author));
  say(`Signed ${email} out everywhere. They choose a new password with this one-time link:`);
  console.log(link);
}

export async function remove(address: string): Promise<void> {
  const email = checked(emailAddress, address);
  await administer(async (author) => removeUser((await getUserByEmail(email)).id, author));
  say(`Removed ${email}.`);
}
