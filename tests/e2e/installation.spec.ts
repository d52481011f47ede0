import { startReceiver } from '@/tests/support';
import { expect, test } from './support';
import { expectUsableEverywhere } from './support/both-themes';
import { storeRoute } from './support/mail';

test('a domain shows the record that it needs, and what DNS says now', async ({ page, mailslot, signInAs }) => {
  const name = 'a-domain.example.com';
  await storeRoute(mailslot, `*@${name}`);
  const { hostname } = await mailslot.api('GET', '/v1/settings');
  mailslot.dns.records[name] = { MX: 'other.example.net' };
  await signInAs('viewer');
  await page.goto('/domains');
  const card = page.locator('section', { hasText: name });
  await expect(card).toContainText('Points elsewhere');
  await expect(card).toContainText('10 other.example.net');
  await expect(card.getByRole('button', { name: `Copy ${hostname}` })).toBeVisible();
  await expectUsableEverywhere(page);

  mailslot.dns.records[name] = { MX: hostname };
  await page.getByRole('button', { name: 'Check again' }).click();
  await expect(card).toContainText('Verified');
});

test('the overview asks for an alert URL, which is tested and never shown again', async ({
  page,
  mailslot,
  signInAs,
}) => {
  await storeRoute(mailslot, 'alerts@example.com');
  const chat = await startReceiver();
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  await signInAs('admin');
  await page.goto('/');
  await page.getByRole('link', { name: 'Set up alerts' }).click();
  await page.getByLabel('Alert URL').fill('our chat');
  await press('Turn on alerts');
  await expect(page.getByLabel('Alert URL')).toHaveAccessibleDescription(/Give a full address/);
  await page.getByLabel('Alert URL').fill(`${chat.url}/secret-path`);
  await press('Turn on alerts');

  await press('Send a test alert');
  await expect(page.getByText('The test alert was accepted')).toBeVisible();
  expect(chat.requests).toMatchObject([{ path: '/hook/secret-path', json: { text: expect.any(String) } }]);
  await expect(page.getByLabel('New alert URL')).toBeEmpty();
  chat.handler = () => 404;
  await press('Send a test alert');
  await expect(page.getByText('The test alert did not arrive')).toBeVisible();
  await expectUsableEverywhere(page);

  await press('Turn off…');
  await press('Turn off');
  await expect(page.getByRole('button', { name: 'Turn on alerts' })).toBeVisible();
  await chat.stop();
});

test('the API reference lists every operation, and one can be linked to', async ({ page, mailslot, signInAs }) => {
  const { paths } = await mailslot.api('GET', '/v1/openapi.json');
  await signInAs('viewer');
  await page.goto('/api-reference#routes.create');
  const operations = page.getByRole('main').locator('button[aria-expanded]');
  await expect(operations).toHaveCount(Object.values<object>(paths).flatMap(Object.keys).length);
  await expect(page.getByRole('group', { name: 'Example request' })).toContainText(
    `-X POST "${mailslot.url}/v1/routes"`,
  );
  await page.getByLabel('Filter operations').fill('CREATE route');
  await expect(operations).toHaveCount(1);
  await expect(page.getByText('Lower runs first')).toBeVisible();
  await expectUsableEverywhere(page);
});
