import type { Page } from '@playwright/test';
import { startReceiver, type Mailslot, type Receiver } from '@/tests/support';
import { expect, expectAccessible, test } from '@/tests/e2e/support';

let receiver: Receiver;
test.beforeEach(async () => void (receiver = await startReceiver(() => 502)));
test.afterEach(() => receiver.stop());

const rows = (page: Page) => page.getByRole('table', { name: 'Deliveries' }).locator('tbody tr');
const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });

async function outage(mailslot: Mailslot, count: number, settings: object = {}) {
  const to = `port-${receiver.port}@recovery.example.com`;
  const { webhook, route } = await mailslot.connect(to, { url: receiver.url, retrySchedule: [], ...settings });
  const reach = (health: object) =>
    expect.poll(() => mailslot.api('GET', `/v1/webhooks/${webhook.id}`)).toMatchObject({ health });
  for (let sent = 0; sent < count; sent++) await mailslot.send(to);
  return { to, webhook, route, reach, list: `/deliveries?webhookId=${webhook.id}` };
}

test('failed replays add to no count, and mending shows', async ({ page, mailslot, signInAs }) => {
  const { webhook, route, reach, list } = await outage(mailslot, 3);
  await reach({ failed: 3 });
  await signInAs('admin');
  await page.goto(list);
  await button(page, 'Replay all 3').click();
  await receiver.waitFor(6);
  await reach({ failed: 3, pending: 0 });
  await page.reload();
  await expect(rows(page)).toHaveText([/1 replay/, /1 replay/, /1 replay/]);
  await expect(page.getByRole('link', { name: /^Deliveries/ })).toContainText('3 failed');

  await mailslot.api('DELETE', `/v1/routes/${route.id}`);
  await page.goto(`/webhooks/${webhook.id}?tab=settings`);
  await button(page, 'Delete webhook…').click();
  await expect(page.getByRole('dialog')).toContainText('3 deliveries that it has not had yet');
  await page.goto('/');
  await expect(page.getByText('3 failed deliveries wait for a replay')).toBeVisible();
  await expect(page.getByText('3 ran out of retries')).toBeVisible();
  await expect(page.getByText('still count mail that has been deleted')).toBeVisible();

  receiver.handler = () => 200;
  await page.goto(list);
  await rows(page).first().getByRole('button', { name: 'Replay' }).press('Enter');
  await expect(rows(page)).toHaveCount(2);
  await expect(rows(page).first().getByRole('link')).toBeFocused();

  await page.goto('/emails?status=failed');
  await page.getByRole('checkbox', { name: 'Select all on this page' }).click();
  await button(page, 'Replay failed…').click();
  await button(page, 'Replay 2 deliveries').click();
  await reach({ failed: 0, pending: 0 });
  await page.goto('/');
  await expect(page.getByText('3 failed, all mended since')).toBeVisible();
  expect(receiver.requests).toHaveLength(9);
});

test('Retry now is on the row, a selection, the list, the webhook and the overview', async ({
  page,
  mailslot,
  signInAs,
}) => {
  const { webhook, reach, list } = await outage(mailslot, 3, { retrySchedule: Array(10).fill(3600) });
  const attempted = async (count: number) => (await receiver.waitFor(count), reach({ retrying: 3 }));
  await attempted(3);
  await signInAs('operator');
  await page.goto(`${list}&status=pending`);
  await expect(page.getByText('3 deliveries wait for a retry')).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Retry now').first().click();
  await attempted(6);

  await page.getByRole('checkbox', { name: 'Select all on this page' }).click();
  await button(page, 'Retry selected…').click();
  await button(page, 'Retry 3 deliveries').click();
  await attempted(9);
  expect((await mailslot.api('GET', '/v1/audit?limit=1')).data[0].summary).toContain('bulk retry of 3');

  await page.goto(`/webhooks/${webhook.id}`);
  await expect(page.getByText('3 deliveries wait for a retry')).toBeVisible();
  await button(page, 'Retry now').first().click();
  await attempted(12);

  receiver.handler = () => 200;
  await page.reload();
  await rows(page).first().getByRole('button', { name: 'Retry now' }).click();
  await expect(page.getByText(/Retried and delivered/)).toBeVisible();
  await expect(rows(page).first().getByRole('link')).toBeFocused();

  await page.goto('/');
  await expect(page.getByText('2 deliveries wait for a retry')).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Retry now').click();
  await reach({ pending: 0 });
  expect(receiver.requests).toHaveLength(15);
  expect(new Set(receiver.requests.map(({ json }) => json.event_id)).size).toBe(3);
});

test('the tally of a retry adds up when an earlier run made its deliveries', async ({ page, mailslot, signInAs }) => {
  const { webhook, reach, list } = await outage(mailslot, 2);
  const start = (status: string) => mailslot.api('POST', '/v1/replays', { filter: { webhookId: webhook.id, status } });
  await reach({ failed: 2 });
  await mailslot.api('PATCH', `/v1/webhooks/${webhook.id}`, { retrySchedule: [3600] });
  await start('failed');
  await reach({ retrying: 2 });
  receiver.handler = () => 200;
  await start('pending');
  await reach({ pending: 0 });
  await signInAs('viewer');
  await page.goto(list);
  await expect(page.getByRole('region', { name: 'Bulk replay' })).toContainText([/Retried 2.*2 counted in an earlier/]);
});

test('a test ends Failing, and a stored header is asked for again for another server', async ({
  page,
  mailslot,
  signInAs,
}) => {
  const { webhook, reach } = await outage(mailslot, 1, { headers: { 'X-Token': 'for-the-first' } });
  await reach({ failed: 1 });
  await signInAs('admin');
  await page.goto(`/webhooks/${webhook.id}`);
  await button(page, 'Dismiss').click();
  receiver.handler = () => 200;
  await button(page, 'Send a test event').click();
  await page.getByRole('dialog').press('Escape');
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Healthy');

  const other = await startReceiver();
  await page.getByRole('link', { name: 'Edit' }).click();
  await page.getByRole('textbox', { name: /URL/ }).fill(other.url);
  await button(page, 'Save changes').click();
  await expect(page.getByLabel('Header value')).toHaveAccessibleDescription(/never sent to another server/);
  await other.stop();
});

test('where each recipient has a delivery, the screens say whose it is', async ({ page, mailslot, signInAs }) => {
  const { to, webhook, reach, list } = await outage(mailslot, 0, { format: 'postmark' });
  const tagged = to.replace('@', '+tag@');
  receiver.handler = ({ json }) => (json.OriginalRecipient === to ? 200 : 502);
  const id = await mailslot.send([to, tagged]);
  await reach({ failed: 1, pending: 0 });
  await signInAs('operator');
  await page.goto(`/emails/${id}`);
  const outcome = page.getByRole('region', { name: 'Outcome' });
  await expect(outcome).toContainText(`Not delivered to ${webhook.name}, for ${tagged}`);
  await expect(outcome).toContainText(`Delivered to ${webhook.name}, for ${to}`);
  await page.goto(list);
  await expect(rows(page)).toContainText([`for ${tagged}`]);
  await button(page, 'Dismiss').click();
  await reach({ failed: 0 });
});

test('alerts are green only while their URL takes them', async ({ page, mailslot, signInAs }) => {
  receiver.handler = () => 404;
  await mailslot.api('PATCH', '/v1/settings', { alertUrl: receiver.url });
  await signInAs('admin');
  await page.goto('/settings/alerts');
  await expect(page.getByText('On, not tested')).toBeVisible();
  await button(page, 'Send a test alert').click();
  await expect(page.getByText('Failing', { exact: true })).toBeVisible();
  await page.goto('/');
  await page.getByRole('link', { name: /Alerts do not arrive/ }).click();
  receiver.handler = () => 200;
  await button(page, 'Send a test alert').click();
  await expect(page.getByText('On', { exact: true })).toBeVisible();
  await mailslot.api('PATCH', '/v1/settings', { alertUrl: null });
});
