import { test as base, expect, type Cookie } from '@playwright/test';
import type { Role } from '@/lib/contracts/roles';
import { startMailslot, type Mailslot } from '@/tests/support';
import { addMember, type Member } from '@/tests/support/team';
import { signIn } from './sign-in';
import { watchBrowser } from './watch-browser';

export { expect };
export { expectAccessible } from './accessibility';
export { addMember, signIn, type Member };

const START_MS = 180_000;

interface WorkerFixtures {
  /** The production build with a real worker. Tests share it, so each uses addresses and names of its own. */
  mailslot: Mailslot;
  logins: Map<Role, { member: Member; cookies: Cookie[] }>;
}

interface TestFixtures {
  /** Signs `page` in as a user whom tests share. To change or sign out a user, take one from `addMember`. */
  signInAs: (role: Role) => Promise<Member>;
  /** Starts an empty installation for this test alone. `page` reaches it by its full `url`. */
  install: typeof startMailslot;
  /** What `watchBrowser` has seen. The test fails unless this ends up empty. */
  browserProblems: string[];
}

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from this pattern. */
export const test = base.extend<TestFixtures, WorkerFixtures>({
  mailslot: [
    async ({}, provide) => {
      const mailslot = await startMailslot();
      await provide(mailslot);
      await mailslot.stop();
    },
    { scope: 'worker', timeout: START_MS },
  ],

  logins: [({}, provide) => provide(new Map()), { scope: 'worker' }],

  baseURL: ({ mailslot }, provide) => provide(mailslot.url),

  signInAs: ({ context, mailslot, logins }, provide) =>
    provide(async (role) => {
      const known = logins.get(role);
      if (known) return context.addCookies(known.cookies).then(() => known.member);
      const member = await addMember(mailslot, role);
      await signIn(context.request, mailslot, member);
      logins.set(role, { member, cookies: await context.cookies() });
      return member;
    }),

  install: async ({}, provide) => {
    const started: Mailslot[] = [];
    await provide(async (options) => {
      const mailslot = await startMailslot(options);
      started.push(mailslot);
      return mailslot;
    });
    await Promise.all(started.map((mailslot) => mailslot.stop()));
  },

  browserProblems: [
    async ({ context }, provide) => {
      const problems = await watchBrowser(context);
      await provide(problems);
      expect(problems, 'what the browser did').toEqual([]);
    },
    { auto: true },
  ],
});
