import { text } from 'node:stream/consumers';
import { message, startReceiver } from '@/tests/support';
import { expect, test } from './support';
import { expectUsableEverywhere } from './support/both-themes';
import { sendUntil, storeRoute } from './support/mail';

const ONE_PIXEL = Buffer.from('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7', 'base64');

test('one screen says why an email did not reach billing, and sends it there', async ({ page, mailslot, signInAs }) => {
  const to = 'help@why.example.com';
  const receiver = await startReceiver();
  const conditions = [
    { field: 'subject', operator: 'contains', value: 'invoice' },
    { field: 'from', operator: 'contains', value: 'noreply', negate: true },
  ];
  const billing = await mailslot.connect(
    to,
    { url: `${receiver.url}/billing`, name: 'Billing app' },
    { name: 'Invoices', priority: 1, conditions },
  );
  await mailslot.connect(
    to,
    { url: receiver.url, name: 'Helpdesk' },
    { name: 'Everything else', priority: 2, stop: true },
  );
  await storeRoute(mailslot, to, { name: 'Archive', priority: 3 });
  const id = await sendUntil(mailslot, 'delivered', {
    to,
    subject: 'Charged twice',
    headers: { Cc: 'billing@why.example.com' },
  });
  await mailslot.api('PATCH', `/v1/routes/${billing.route.id}`, { conditions: [] });

  await signInAs('operator');
  await page.goto(`/emails/${id}`);
  const timeline = page.getByRole('region', { name: 'Timeline' });
  for (const words of [
    'A mail server connected',
    'It really comes from example.org.',
    'The subject must contain “invoice”, but it is “Charged twice”.',
    'The From address does not contain “noreply”.',
    'So it did not send to Billing app.',
    '“Everything else” matched first, and stops later routes.',
    'also names billing@why.example.com, but this copy was not accepted for that address',
    'Delivered to Helpdesk',
  ]) {
    await expect(timeline).toContainText(words);
  }
  await expectUsableEverywhere(page);

  await page.getByRole('button', { name: 'Send to a webhook' }).click();
  await page.getByRole('combobox', { name: 'Webhook' }).selectOption(billing.webhook.id);
  await page.getByRole('button', { name: 'Send', exact: true }).click();
  await expect(page.getByRole('region', { name: 'Outcome' })).toContainText('Delivered to Billing app');
  expect(receiver.about(id).map(({ path }) => path)).toEqual(['/hook', '/hook/billing']);
  await receiver.stop();
});

test('an email with script and a tracking pixel does nothing', async ({ page, mailslot, signInAs }) => {
  const to = 'hostile@email.example.com';
  const tracker = await startReceiver(() => ({ headers: { 'content-type': 'image/gif' }, body: ONE_PIXEL }));
  await storeRoute(mailslot, to);
  const id = await sendUntil(mailslot, 'stored', {
    to,
    from: `"${'W'.repeat(300)}" <sender@example.org>`,
    subject: `<img src="${tracker.url}/subject"> \u202E${'W'.repeat(300)}`,
    html: `<meta http-equiv="refresh" content="0;${tracker.url}/refresh"><link rel="stylesheet" href="${tracker.url}/link">
      <style>@import "${tracker.url}/import"; p { background: url(${tracker.url}/css) }</style>
      <script>fetch('${tracker.url}/script')</script><iframe src="${tracker.url}/frame"></iframe>
      <p>Dear customer</p><a href="${tracker.url}/clicked">Offer</a><img src="cid:logo" alt="Logo">
      <img src="${tracker.url}/pixel" onerror="fetch('${tracker.url}/handler')">`,
    attachments: [
      { fileName: 'logo.gif', contentType: 'image/gif', contentId: 'logo', content: ONE_PIXEL },
      { fileName: 'invoice\u202Efdp.exe', content: 'Not a PDF' },
    ],
  });
  await signInAs('viewer');
  await page.goto(`/emails/${id}`);
  const frame = page.getByTitle('The email').contentFrame();
  await expect(frame.getByText('Dear customer')).toBeVisible();
  await expect(frame.getByAltText('Logo')).toHaveJSProperty('naturalWidth', 1);
  await expect(page.getByTitle('invoicefdp.exe')).toBeVisible();
  expect(await page.getByRole('main').textContent()).not.toContain('\u202E');
  await expectUsableEverywhere(page);
  expect(tracker.requests).toEqual([]);

  await page.getByRole('button', { name: 'Show images' }).click();
  await tracker.waitFor(2);
  const opened = page.context().waitForEvent('page');
  await frame.getByRole('link', { name: 'Offer' }).click();
  await (await opened).waitForLoadState();
  const asked = tracker.requests.filter(({ path }) => path !== '/favicon.ico');
  expect(asked.map(({ path }) => path).sort()).toEqual(['/hook/clicked', '/hook/css', '/hook/pixel']);
  expect(asked.filter(({ headers }) => headers.referer)).toEqual([]);
  await tracker.stop();
});

test('an email shows its conversation, new words, checks, headers and files', async ({ page, mailslot, signInAs }) => {
  const to = 'views@email.example.com';
  await storeRoute(mailslot, to);
  await sendUntil(mailslot, 'stored', {
    to,
    subject: 'Refund',
    messageId: '<refund@example.org>',
    text: 'Where is it?',
  });
  const reply = message({
    to,
    from: 'Ada <ada@example.net>',
    subject: 'Re: Refund',
    headers: { 'In-Reply-To': '<refund@example.org>' },
    text: 'It came today.\n\nOn Mon, 4 Jan 2027 at 09:12, Support <support@example.com> wrote:\n> It is on its way.\n',
    attachments: [{ fileName: 'receipt.txt', content: 'Paid' }],
  });
  const id = await mailslot.send(to, reply, { from: 'ada@example.net' });
  await signInAs('viewer');
  await page.goto(`/emails/${id}`);

  const panel = page.getByRole('tabpanel');
  await expect(panel).toContainText('> It is on its way.');
  await page.getByRole('tab', { name: 'Reply only' }).click();
  await expect(panel.getByRole('group')).toHaveText('It came today.');
  await page.getByRole('tab', { name: 'Headers' }).click();
  await expect(panel).toContainText('In-Reply-To<refund@example.org>');
  await page.getByRole('tab', { name: 'Raw' }).click();
  await expect(panel).toContainText('Content-Transfer-Encoding: base64');
  await page.getByRole('tab', { name: 'Checks' }).click();
  await expect(panel).toContainText('Nothing proves that it comes from example.net');
  const { spam } = await mailslot.api('GET', `/v1/emails/${id}`);
  await expect(panel).toContainText(spam.reasons[0]);
  await expectUsableEverywhere(page);

  const download = page.waitForEvent('download');
  await page.getByTitle('receipt.txt').click();
  expect(await text(await (await download).createReadStream())).toBe('Paid');

  await page.getByRole('list', { name: 'Conversation' }).getByRole('link', { name: 'Where is it?' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Refund');
});

test('an admin deletes an email', async ({ page, mailslot, signInAs }) => {
  const to = 'delete@email.example.com';
  await storeRoute(mailslot, to);
  const id = await sendUntil(mailslot, 'stored', { to });
  await signInAs('admin');
  await page.goto(`/emails/${id}`);
  await page.getByRole('button', { name: 'More actions' }).click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await page.getByRole('button', { name: 'Delete for good' }).click();
  await expect(page).toHaveURL('/emails');

  await page.goto(`/emails/${id}`);
  await expect(page.getByText('There is no email with this id.')).toBeVisible();
  const { data: audit } = await mailslot.api('GET', '/v1/audit');
  expect(audit[0]).toMatchObject({ action: 'email.deleted' });
});

test('an international address is shown in Unicode, unless it could pass for another', async ({
  page,
  mailslot,
  signInAs,
}) => {
  const to = 'shop@xn--bcher-kva.example';
  await storeRoute(mailslot, to);
  const id = await mailslot.send(to, message({ to: 'shop@bücher.example', from: 'pay@p\u0430ypal.example' }));
  await signInAs('viewer');
  await page.goto(`/emails/${id}`);
  await expect(page.getByTitle(`Sent as ${to}`).first()).toHaveText('shop@bücher.example');
  await expect(page.getByText('pay@xn--pypal-4ve.example').first()).toBeVisible();
  await expect(page.getByText('Received for')).toBeHidden();
});
