import { message, openSmtp, startReceiver } from '@/tests/support';
import { expect, test } from './support';
import { expectUsableEverywhere } from './support/both-themes';
import { sendUntil, storeRoute } from './support/mail';

test('a route is tried on recent mail as it is typed, then created, disabled and deleted', async ({
  page,
  mailslot,
  signInAs,
}) => {
  const address = 'orders@editor.example.com';
  const receiver = await startReceiver();
  const earlier = await storeRoute(mailslot, address);
  for (const subject of ['Refund 17', 'REFUND 4', 'Thanks'])
    await sendUntil(mailslot, 'stored', { to: address, subject });
  await mailslot.api('DELETE', `/v1/routes/${earlier.id}`);
  await signInAs('admin');
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();

  await page.goto('/routes/new');
  await page.getByLabel('Address').fill('orders');
  await page.getByLabel('Name').fill('Refund desk');
  await press('Create route');
  await expect(page.getByLabel('Address')).toHaveAccessibleDescription(/Give one address/);
  await expect(page.getByLabel('Webhook')).toHaveAccessibleDescription('Choose a webhook.');
  await page.getByLabel('Address').fill(` ${address.toUpperCase()}`);
  await expect(page.getByText(/Would have matched 3 of the last/)).toBeVisible();

  await press('Add condition');
  await press('Add condition');
  const value = page.getByLabel('Value').first();
  await page.getByLabel('Part of the email').last().selectOption('Spam flag');
  await page.getByLabel('Test').last().selectOption('is not');
  await page.getByLabel('Test').first().selectOption('matches pattern');
  await value.fill('refund (');
  await expect(value).toHaveAccessibleDescription(/not a usable regular expression/);
  await value.fill('refund \\d+');
  await expect(page.getByRole('list', { name: 'Examples' }).getByRole('link')).toHaveText([/REFUND 4/, /Refund 17/]);

  await press('New webhook…');
  await page.getByRole('dialog').getByLabel('URL').fill(receiver.url);
  await press('Create webhook');
  await press('Done');
  await press('Add action');
  await page.getByLabel('What to do').last().selectOption('Keep, and send nowhere');
  await page.getByLabel('Stop here').click();
  await expectUsableEverywhere(page);
  await press('Create route');

  await page.getByLabel('Filter by name or address').fill('editor.example');
  const row = page.getByRole('row', { name: 'Refund desk' });
  await expect(row).toContainText('Stops here');
  await receiver.first(await mailslot.send(address, message({ subject: 'Refund 99' })));

  await row.getByRole('link').click();
  await press('Remove condition 1');
  await press('Save changes');
  await expect(row).toBeVisible();
  expect((await mailslot.api('GET', '/v1/routes?q=editor.example')).data).toMatchObject([
    {
      recipient: address,
      conditions: [{ field: 'spam', operator: 'equals', value: 'true', negate: true }],
      actions: [{ type: 'webhook' }, { type: 'store' }],
    },
  ]);

  await press('Actions for Refund desk');
  await page.getByRole('menuitem', { name: 'Disable' }).click();
  await expect(row).toContainText('Disabled');
  await press('Actions for Refund desk');
  await page.getByRole('menuitem', { name: 'Delete…' }).click();
  await expect(page.getByRole('dialog')).toContainText('Mail will start to bounce');
  await press('Delete route');
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(row).toBeHidden();
  await receiver.stop();
});

test('a route rejects a sender, and refused mail says why and offers a route', async ({ page, mailslot, signInAs }) => {
  await storeRoute(mailslot, 'jobs@refusing.example.com');
  await signInAs('admin');
  await page.goto('/routes/new?recipient=jobs@refusing.example.com');
  await page.getByLabel('What to do').selectOption('Reject');
  await page.getByLabel('Message for the sender').fill('No agencies, please');
  await page.getByRole('button', { name: 'Add condition' }).click();
  await page.getByLabel('Value').fill('agency@');
  await page.getByRole('button', { name: 'Create route' }).click();
  await page.waitForURL('/routes');

  const smtp = await openSmtp(mailslot.smtpPort);
  expect((await smtp.begin('agency@example.org', 'jobs@refusing.example.com')).text).toMatch(/^550 .*No agencies/);
  await smtp.begin(`${'long'.repeat(15)}@example.org`, 'carers@refusing.example.com');
  smtp.close();
  await expect.poll(async () => (await mailslot.api('GET', '/v1/refusals?q=refusing.')).data).toHaveLength(2);

  await page.goto('/refused?q=refusing.example');
  await expect(page.getByRole('row', { name: 'jobs@' })).toContainText('A route rejects this mail');
  await expectUsableEverywhere(page);
  await page.getByRole('link', { name: 'Add a route' }).click();
  await expect(page.getByLabel('Address')).toHaveValue('carers@refusing.example.com');
});

test('routes are reordered on a page, over its edge, and from afar', async ({ page, mailslot, signInAs }) => {
  const created = [];
  for (let n = 1; n <= 52; n++)
    created.push(await storeRoute(mailslot, `q${n}@order.example.com`, { name: `Queue ${n}.` }));
  const order = async () =>
    (await mailslot.api('GET', '/v1/routes?q=order.example&order=priority&limit=60')).data.map(
      (route: any) => route.name,
    );
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const names = page.getByRole('table').getByRole('link');
  await signInAs('admin');

  await page.goto('/routes?q=order.example');
  await press('Move Queue 2. up');
  await expect(names.first()).toHaveText('Queue 2.');
  await press('Move Queue 50. down');
  await expect(names).toHaveText(['Queue 50.', 'Queue 52.']);
  await expectUsableEverywhere(page);

  await press('Actions for Queue 52.');
  await page.getByRole('menuitem', { name: 'Move…' }).click();
  await page.getByLabel('Find a route').fill('q1@order');
  await press('Move before Queue 1.');
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(names).toHaveText(['Queue 50.']);
  const after = await order();
  expect([...after.slice(0, 3), ...after.slice(-2)]).toEqual([
    'Queue 2.',
    'Queue 52.',
    'Queue 1.',
    'Queue 51.',
    'Queue 50.',
  ]);
  await Promise.all(created.map(({ id }) => mailslot.api('DELETE', `/v1/routes/${id}`)));
});

test('a viewer reads a route, and is offered no change', async ({ page, mailslot, signInAs }) => {
  const conditions = [{ field: 'header:list-id', operator: 'contains', value: 'x'.repeat(900) }];
  await storeRoute(mailslot, 'read@viewing.example.com', { name: 'W'.repeat(200), conditions });
  await signInAs('viewer');
  await page.goto('/routes?q=viewing.example');
  await page.getByRole('table').getByRole('link').click();
  await expect(page.getByRole('definition').filter({ hasText: 'Header list-id contains' })).toBeVisible();
  await expect(page.getByRole('main').getByRole('button')).toHaveCount(0);
  await expectUsableEverywhere(page);
});
