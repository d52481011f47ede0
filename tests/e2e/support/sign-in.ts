import type { APIRequestContext } from '@playwright/test';
import type { Mailslot } from '@/tests/support';
import type { Member } from '@/tests/support/team';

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
