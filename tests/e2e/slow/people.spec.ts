import type { Page } from '@playwright/test';
import { TEST_RECEIVER } from '@/lib/contracts/webhook-fields';
import { settled } from '@/tests/support/deliveries';
import { addMember, expect, expectAccessible, signIn, test } from '@/tests/e2e/support';

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const asDashboard = (data: object) => ({ data, headers: { 'x-mailslot-csrf': '1' } });

async function tryToDismiss(page: Page) {
  await page.mouse.click(5, 5);
  await page.keyboard.press('Escape');
}

/** Holds back the POSTs to a path until the function that it gives is called. */
async function holdBack(page: Page, path: string) {
  const { promise, resolve } = Promise.withResolvers<void>();
  await page.route(`**${path}`, async (route) => {
    if (route.request().method() === 'POST') await promise;
    await route.continue();
  });
  return resolve;
}

test('a new key outlasts Cancel, Escape, Back, stray clicks and double clicks', async ({ page, signInAs }) => {
  await signInAs('admin');
  await page.goto('/settings/team');
  await expect(page.getByRole('table')).toBeVisible();
  await page.getByRole('link', { name: 'API keys' }).click();
  await expect(page.getByRole('heading', { name: 'API keys', exact: true })).toBeVisible();
  await expect(page.getByRole('table').or(page.getByText('No API keys yet'))).toBeVisible();
  await button(page, 'Create key').dblclick({ delay: 50 });
  await page.getByLabel('Name').fill('Slow');
  const release = await holdBack(page, '/v1/api-keys');
  await button(page, 'Create').dblclick();
  await expect(button(page, 'Cancel')).toBeDisabled();
  await expect(button(page, 'Close')).toBeDisabled();
  await tryToDismiss(page);
  release();

  const secret = page.getByRole('group', { name: 'API key' }).locator('code');
  const key = await secret.innerText();
  await tryToDismiss(page);
  await button(page, 'Done').dispatchEvent('click', { detail: 2 });
  const refused = page.waitForEvent('dialog').then((question) => question.dismiss());
  await page.evaluate(() => history.back());
  await refused;
  await expect(page.getByRole('group', { name: 'Example request' })).toContainText(`export MAILSLOT_KEY=${key}`);
  await button(page, 'Done').click();
  await expect(button(page, 'Create key')).toBeFocused();

  await button(page, 'Revoke Slow').click();
  await page.mouse.click(5, 5);
  await expect(button(page, 'Revoke Slow')).toBeFocused();
  await page.keyboard.press('Enter');
  await button(page, 'Revoke key').click();
  await expect(page.getByRole('row', { name: /Slow/, includeHidden: true })).toHaveCount(0);
  await expect(page.locator('main :focus')).toHaveCount(1);
});

test('an invitation link outlasts a double click, and the focus finds its way back', async ({ page, signInAs }) => {
  await signInAs('admin');
  await page.goto('/settings/team');
  await expect(page.getByRole('table')).toBeVisible();
  await button(page, 'Invite someone').click();
  await page.getByRole('textbox', { name: 'Email', exact: true }).fill('twice@example.com');
  await button(page, 'Invite').dblclick({ delay: 150 });
  const link = page.getByRole('group', { name: 'One-time link' });
  await expect(link).toBeVisible();
  await tryToDismiss(page);
  await button(page, 'Done').click();
  await expect(button(page, 'Invite someone')).toBeFocused();

  const menu = button(page, 'Actions for twice@example.com');
  await menu.click();
  await page.getByRole('menuitem', { name: 'Make a new link' }).click();
  await button(page, 'Make a new link').click();
  await expect(link).toBeVisible();
  await button(page, 'Done').click();
  await expect(menu).toBeFocused();
});

test('a slow rotation shows its secret, and says which one Mailgun’s field has', async ({
  page,
  mailslot,
  signInAs,
}) => {
  const { id } = await mailslot.api('POST', '/v1/webhooks', { url: TEST_RECEIVER.working, format: 'mailgun' });
  await signInAs('admin');
  await page.goto(`/webhooks/${id}?tab=settings`);
  await button(page, 'Rotate secret…').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('only the old secret fits');
  const release = await holdBack(page, '/rotate-secret');
  await button(page, 'Make a new secret').evaluate((element) => {
    for (const detail of [1, 2]) element.dispatchEvent(new MouseEvent('click', { bubbles: true, detail }));
  });
  await expect(button(page, 'Cancel')).toBeDisabled();
  await tryToDismiss(page);
  release();
  await expect(dialog.getByRole('group', { name: 'Signing secret' })).toBeVisible();
  await expect(dialog).toContainText('made with the old secret only');
  // A second rotation would have ended the secret that the application has.
  expect((await mailslot.api('GET', `/v1/audit?q=${id}+rotated`)).data).toHaveLength(1);
});

test('an open page follows its user’s role, and does not act as another user', async ({ page, mailslot }) => {
  const [first, second] = [await addMember(mailslot, 'admin'), await addMember(mailslot, 'admin')];
  await signIn(page.request, mailslot, first);
  await page.goto('/settings/team');
  await expect(page.getByRole('table')).toBeVisible();
  await mailslot.api('PATCH', `/v1/users/${first.id}`, { role: 'viewer' });
  await expect(page.getByText('This page is for admins')).toBeVisible();

  await signIn(page.request, mailslot, second);
  await expect(page.getByText(`This browser is now signed in as ${second.email}`)).toBeVisible();
  await button(page, 'Invite someone').click();
  await page.getByRole('textbox', { name: 'Email', exact: true }).fill('never@example.com');
  await button(page, 'Invite').click();
  await expect(page.getByRole('dialog')).toContainText('Nothing was done');
  await button(page, 'Cancel').click();
  await button(page, 'Reload and go on').click();
  await expect(page.getByText('This browser is now signed in')).toBeHidden();
  await expect(page.getByRole('row', { name: second.email })).toContainText('You');

  async function signOut() {
    await button(page, 'Account menu').click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
  }
  await page.context().setOffline(true);
  await signOut();
  await expect(page.getByText('You are still signed in')).toBeVisible();
  await page.context().setOffline(false);
  await signOut();
  await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible();
});

test('removing a user revokes what they handed out, except what is unticked', async ({
  page,
  request,
  mailslot,
  signInAs,
}) => {
  const leaver = await addMember(mailslot, 'admin');
  await signIn(request, mailslot, leaver);
  for (const name of ['Laptop', 'Production']) await request.post('/v1/api-keys', asDashboard({ name }));
  await request.post('/v1/users', asDashboard({ email: 'friend@example.com' }));
  await signInAs('admin');
  await page.goto('/settings/team');
  await button(page, `Actions for ${leaver.email}`).click();
  await page.getByRole('menuitem', { name: 'Remove' }).click();
  await expect(page.getByLabel('Revoke the invitation of friend@example.com')).toBeChecked();
  await page.getByLabel('Revoke the API key “Production”').uncheck();
  await expectAccessible(page);
  await button(page, 'Remove').click();
  await expect(page.getByText(`Removed ${leaver.email}.`)).toBeVisible();
  await expect(page.getByText('friend@example.com')).toBeHidden();
  const { data } = await mailslot.api('GET', '/v1/api-keys');
  expect(data.filter((key: any) => key.createdBy.includes(leaver.email))).toMatchObject([{ name: 'Production' }]);
});

test('saving keeps a colleague’s change, and the audit log tells and links', async ({ page, mailslot, signInAs }) => {
  const { route, webhook } = await mailslot.connect('both@example.com', { url: TEST_RECEIVER.working });
  await signInAs('admin');
  for (const [path, form] of [
    [`/v1/routes/${route.id}`, `/routes/${route.id}`],
    [`/v1/webhooks/${webhook.id}`, `/webhooks/${webhook.id}/edit`],
  ] as const) {
    const theirs = path.includes('routes') ? { priority: 5 } : { maxInFlight: 5 };
    await page.goto(form);
    await page.getByLabel('Name', { exact: true }).fill('Mine');
    await mailslot.api('PATCH', path, { ...theirs, name: 'Theirs' });
    await button(page, 'Save changes').click();
    await expect(page.getByText('Someone else has changed this meanwhile: name.')).toBeVisible();
    await button(page, 'Save changes').click();
    await expect(page.getByText(/(Route|Webhook) saved/)).toBeVisible();
    expect(await mailslot.api('GET', path)).toMatchObject({ ...theirs, name: 'Mine' });
  }

  const emailId = await mailslot.send('both@example.com');
  await mailslot.api('POST', '/v1/replays', { filter: { ids: [(await settled(mailslot, emailId)).id] } });
  await page.goto('/settings/audit');
  const row = page.getByRole('row', { name: /Changed the route "Mine": name\./ });
  await expect(row).toContainText('name: from Theirs to Mine');
  await expect(row.getByRole('link')).toHaveAttribute('href', `/routes/${route.id}`);
  await expectAccessible(page);
  await page.goto(`/settings/audit?q=${emailId}&until=2020-02-01`);
  await expect(page.getByText('No entry matches')).toBeVisible();
  await page.getByRole('button', { name: /2020/ }).click();
  await button(page, 'Last hour').click();
  await page.getByRole('link', { name: `Email ${emailId}` }).click();
  await expect(page).toHaveURL(new RegExp(`/emails/${emailId}`));
});

test('on a phone, buttons are 44 px and the page does not scroll sideways', async ({ page, mailslot, signInAs }) => {
  const { route } = await mailslot.connect('phone@example.com', { url: TEST_RECEIVER.working });
  const emailId = await mailslot.send('phone@example.com');
  await settled(mailslot, emailId);
  await signInAs('admin');
  await page.setViewportSize({ width: 375, height: 740 });
  // Checkboxes and switches look smaller than the area that they answer to.
  const buttons = page.locator('button:visible:not([role=checkbox], [role=switch])');
  for (const [path, sign] of [
    [`/emails/${emailId}`, 'phone@example.com'],
    ['/deliveries?status=all', 'Test receiver'],
    [`/routes/${route.id}`, 'Save changes'],
    ['/routes', 'phone@example.com'],
    ['/settings/team', 'Test Admin'],
  ] as const) {
    await page.goto(path);
    await expect(page.getByRole('main').getByText(sign).filter({ visible: true }).first()).toBeVisible();
    const small = await buttons.evaluateAll((all: HTMLElement[]) =>
      all
        .filter((one) => Math.min(one.offsetWidth, one.offsetHeight) < 44)
        .map((one) => one.ariaLabel ?? one.innerText),
    );
    expect.soft(small, path).toEqual([]);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(375);
  }
});
