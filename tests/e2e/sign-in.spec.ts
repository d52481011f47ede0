import type { Page } from '@playwright/test';
import { freePort, startReceiver } from '@/tests/support';
import { addMember, expect, expectAccessible, signIn, test } from './support';
import { startIdentityProvider } from './support/identity-provider';
import { returnSignedOut } from './support/return-signed-out';

const problem = (page: Page) => page.getByRole('main').getByRole('alert');
const accountMenu = (page: Page) => page.getByRole('button', { name: 'Account menu' });

async function submit(page: Page, email: string, password: string) {
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in' }).click();
}

test('a new installation gets its first admin, who lets a colleague in by single sign-on', async ({
  page,
  install,
}) => {
  const PORT = await freePort();
  const provider = await startIdentityProvider(`http://127.0.0.1:${PORT}/api/auth/callback/oidc`, 'ES256');
  const mailslot = await install({ env: { PORT, ...provider.settings } });
  const useSso = () => page.getByRole('button', { name: 'Continue with Example ID' }).click();

  await test.step('the link creates the admin, once', async () => {
    await page.goto(mailslot.url);
    await expect(page.getByRole('heading', { name: 'Nobody can sign in yet' })).toBeVisible();
    await page.goto(mailslot.setupLink()!);
    await page.getByLabel('Your name').fill('Ada');
    await page.getByLabel('Email').fill('ada@example.com');
    await page.getByLabel('Password').fill('short');
    await page.getByRole('button', { name: 'Create account' }).click();
    await expect(page.getByLabel('Password')).toHaveAccessibleDescription('Use at least 12 characters.');
    await expectAccessible(page);
    await page.getByLabel('Password').fill('a long enough phrase');
    await page.getByRole('button', { name: 'Create account' }).click();
    await expect(accountMenu(page)).toBeVisible();
    await page.goto(mailslot.setupLink()!);
    await expect(page.getByText('Mailslot is already set up')).toBeVisible();
  });

  await test.step('the admin adds a colleague and signs out', async () => {
    await page.goto(`${mailslot.url}/settings/team`);
    await expect(page.getByRole('row', { name: /ada@example.com/ })).toBeVisible();
    await page.getByRole('button', { name: 'Invite someone' }).click();
    await page.getByRole('textbox', { name: 'Email', exact: true }).fill('grace@example.com');
    await page.getByRole('button', { name: 'Invite', exact: true }).click();
    await expect(page.getByRole('row', { name: /grace@example.com/ })).toContainText('Single sign-on');
    await accountMenu(page).click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
  });

  await test.step('a stranger and an unverified address are refused', async () => {
    provider.person.email = 'stranger@example.com';
    await useSso();
    await expect(problem(page)).toContainText('stranger@example.com, which is not on this team');
    expect(page.url()).not.toContain('stranger');
    await expectAccessible(page);
    Object.assign(provider.person, { email: 'ada@example.com', email_verified: false });
    await useSso();
    await expect(problem(page)).toContainText(/ada@example.com is not verified.*authentik/);
    Object.assign(provider.person, { email_verified: undefined });
    await useSso();
    await expect(problem(page)).toContainText(/whether ada@example.com is verified.*xms_edov/);
    Object.assign(provider.person, { xms_edov: '0' });
    await useSso();
    await expect(problem(page)).toContainText('is not verified');
    Object.assign(provider.person, { email: undefined });
    await useSso();
    await expect(problem(page)).toContainText('sent no email address');
  });

  await test.step('after a refusal, another account gets to the page that was asked for', async () => {
    Object.assign(provider.person, { email: 'stranger@example.com', email_verified: true });
    await page.goto(`${mailslot.url}/emails?q=invoice`);
    await expect(page.getByRole('button', { name: 'Use another account' })).toBeHidden();
    await useSso();
    await expect(problem(page)).toContainText('stranger@example.com');
    provider.person.email = 'grace@example.com';
    expect(provider.askedFor).not.toContain('login_prompt');
    await page.getByRole('button', { name: 'Use another account' }).click();
    await expect(page).toHaveURL(`${mailslot.url}/emails?q=invoice`);
    expect(provider.askedFor).toContain('login_prompt');
    await returnSignedOut(page, mailslot.url);
  });

  await test.step('the colleague gets to the page she asked for, even from "localhost"', async () => {
    Object.assign(provider.person, { email: 'Grace@Example.com', email_verified: true });
    await page.goto(`http://localhost:${PORT}/settings/account`);
    await useSso();
    await expect(page.getByText('You use single sign-on')).toBeVisible();
    await expect(page.getByRole('main')).toContainText('grace@example.com');
  });

  await test.step("Microsoft's word for a verified address does as well", async () => {
    Object.assign(provider.person, { email_verified: undefined, xms_edov: '1' });
    await returnSignedOut(page, mailslot.url);
    await useSso();
    await expect(accountMenu(page)).toBeVisible();
  });

  await test.step('a provider that is down is named as the cause', async () => {
    provider.stop();
    await returnSignedOut(page, `${mailslot.url}/routes`);
    await useSso();
    await expect(problem(page)).toContainText('could not be reached');
    await submit(page, 'ada@example.com', 'a long enough phrase');
    await expect(page).toHaveURL(`${mailslot.url}/routes`);
  });
});

test('signing in leads back to the page that was asked for, and never off the site', async ({ page, mailslot }) => {
  const { email, password } = await addMember(mailslot, 'admin');
  const origin = mailslot.url.replace('127.0.0.1', 'localhost');
  await page.goto(`${origin}/settings/audit?q=invited`);
  await submit(page, email, 'not the password');
  await expect(problem(page)).toHaveText('The email address or the password is wrong.');
  await expectAccessible(page);
  await submit(page, email, password);
  await expect(page).toHaveURL(`${origin}/settings/audit?q=invited`);

  await page.goto(`${origin}/sign-in?next=//example.net/`);
  await expect(accountMenu(page)).toBeVisible();
  expect(new URL(page.url()).origin).toBe(origin);
});

test('after five wrong passwords, the right one has to wait', async ({ page, mailslot, request }) => {
  const { email, password } = await addMember(mailslot, 'viewer');
  for (let tries = 0; tries < 5; tries++) {
    await expect(signIn(request, mailslot, { email, password: 'wrong' })).rejects.toThrow('CredentialsSignin');
  }
  await page.goto('/sign-in');
  await submit(page, email, password);
  await expect(problem(page)).toHaveText(/Too many wrong passwords\. Try again in 1\d minutes\./);
});

test('a page on another origin cannot act with the login cookie', async ({ page, mailslot, signInAs }) => {
  await signInAs('admin');
  const { id } = await mailslot.api('POST', '/v1/users', { email: 'target@example.com' });
  const other = await startReceiver();
  // Another port is the same site, so the browser does send the cookie.
  await page.goto(other.url);
  const action = `${mailslot.url}/v1/users/${id}/reset-password`;
  await page.setContent(`<form method="post" action="${action}"><button>Go</button></form>`);
  const [answer] = await Promise.all([page.waitForResponse(action), page.getByRole('button').click()]);
  await other.stop();
  expect(answer.status()).toBe(403);
  expect((await mailslot.api('GET', `/v1/audit?q=${id}`)).data).toMatchObject([{ action: 'user.created' }]);
});

test('a page loads nothing from another origin and cannot be framed', async ({ page, mailslot, browserProblems }) => {
  const other = await startReceiver();
  const loadImage = (src: string) => page.evaluate((src) => void Object.assign(new Image(), { src }), src);
  await page.goto('/sign-in');
  await loadImage(other.url);
  await expect.poll(() => browserProblems).toEqual([expect.stringContaining('CSP violation: img-src')]);

  await page.goto(other.url);
  const refusal = page.waitForEvent('requestfailed', (request) => request.url().endsWith('/sign-in'));
  await page.setContent(`<iframe src="${mailslot.url}/sign-in"></iframe>`);
  expect((await refusal).failure()?.errorText).toContain('BLOCKED_BY_RESPONSE');

  // Every other test counts on such a request being noticed.
  await loadImage(other.url.replace('127.0.0.1', 'outside.localhost'));
  await expect.poll(() => browserProblems.at(-1)).toContain('Asked an outside host');
  browserProblems.length = 0;
  await other.stop();
});

test('what is typed before the scripts have loaded is kept, and is not sent early', async ({ page, mailslot }) => {
  const { email, password } = await addMember(mailslot, 'viewer');
  const scripts = Promise.withResolvers<void>();
  await page.route('**/_next/**/*.js', (route) => scripts.promise.then(() => route.continue()));
  await page.goto('/sign-in', { waitUntil: 'commit' });
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(password);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('button', { name: 'Sign in' })).toBeDisabled();
  await expect(page).toHaveURL('/sign-in');

  scripts.resolve();
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(accountMenu(page)).toBeVisible();
});
