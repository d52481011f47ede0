import { randomBytes } from 'node:crypto';
import type { APIRequestContext } from '@playwright/test';
import type { Role } from '@/lib/contracts/roles';
import type { Viewer } from '@/lib/contracts/team';
import type { Mailslot } from '@/tests/support';

export type Member = Viewer & { password: string };

const NAMES: Record<Role, string> = { admin: 'Test Admin', operator: 'Test Operator', viewer: 'Test Viewer' };

/** Invites a new user, and accepts the invitation. */
export async function addMember(mailslot: Mailslot, role: Role): Promise<Member> {
  const email = `${role}-${randomBytes(3).toString('hex')}@example.com`;
  const password = randomBytes(12).toString('hex');
  const { id, name, link } = await mailslot.api('POST', '/v1/users', { email, role, name: NAMES[role] });
  await mailslot.api('POST', '/v1/invitations/accept', { token: new URL(link).searchParams.get('token'), password });
  return { id, name, email, role, password };
}

/** Signs in as the form would. With `page.request`, the page has the cookie afterwards. */
export async function signIn(
  request: APIRequestContext,
  mailslot: Mailslot,
  { email, password }: Pick<Member, 'email' | 'password'>,
): Promise<void> {
  const { csrfToken } = await (await request.get(`${mailslot.url}/api/auth/csrf`)).json();
  const form = { csrfToken, email, password, json: 'true' };
  const response = await request.post(`${mailslot.url}/api/auth/callback/password`, { form });
  if (!response.ok()) throw new Error(`Could not sign in as ${email}: ${await response.text()}`);
}
