import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { expect, test } from '@/tests/e2e/support';
import { expectUsableEverywhere } from '@/tests/e2e/support/both-themes';
import { sendUntil, storeRoute } from '@/tests/e2e/support/mail';
import { message, startReceiver } from '@/tests/support';
import { processed, settled } from '@/tests/support/deliveries';

const ONE_PIXEL = 'R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7';

test('routes warn of what the router would do, and a tied MX is not verified', async ({ page, mailslot, signInAs }) => {
  const url = 'mailslot://test-receiver/ok';
  const { route } = await mailslot.connect('help@warn.example', { url }, { name: 'Helpdesk' });
  await signInAs('admin');
  await page.goto('/routes/new?recipient=*@warn.example');
  await expect(page.getByText('This opens the whole domain')).toBeInViewport();
  await page.getByLabel('Stop here').click();
  await expect(page.getByText('“Helpdesk” runs first')).toBeInViewport();
  await expectUsableEverywhere(page);
  await page.getByLabel('Priority').fill('99');
  await expect(page.getByText('leaves no mail for “Helpdesk”')).toBeVisible();
  await expect(page.getByText('“Helpdesk” runs first')).toBeHidden();

  await storeRoute(mailslot, '*@warn.example', { name: 'Rest', enabled: false });
  await page.goto(`/routes/${route.id}`);
  await page.getByRole('button', { name: 'Delete…' }).click();
  await expect(page.getByRole('dialog')).toContainText('Mail will be left unrouted“Rest” is disabled.');

  mailslot.dns.records['warn.example'] = { MX: ['localhost', 'mx.other.example'] };
  await page.goto('/domains');
  await expect(page.getByRole('heading', { name: 'warn.example' })).toContainText('Shared with another server');
});

test('a preview keeps the sender’s layout, and fits a short email', async ({ page, mailslot, signInAs }) => {
  const to = 'preview@reading.example';
  await storeRoute(mailslot, to);
  const related = [
    'From: sender@example.org\nSubject: Photo\nMessage-ID: <photo@example.org>',
    'Content-Type: multipart/related; boundary=b\n\n--b',
    'Content-Type: text/html\nContent-Location: https://example.org/news/page.html\n',
    '<html dir="rtl"><img alt="Photo" src="images/a.gif" width=1920 height=1080>',
    '<img alt="Line" src="images/a.gif" width=1920 height=4>',
    '<img alt="Remote" src="https://example.org/b.gif" width=1920 height=1080>',
    '<p>Below</p><a href="more">More</a>\n--b',
    'Content-Type: image/gif\nContent-Location: https://example.org/news/\n images/a.gif',
    `Content-Transfer-Encoding: base64\n\n${ONE_PIXEL}\n--b--\n`,
  ];
  const first = await mailslot.send(to, related.join('\n').replaceAll('\n', '\r\n'));
  await processed(mailslot, first);
  const reply = await sendUntil(mailslot, 'stored', {
    to,
    subject: 'Re: Photo',
    headers: { 'In-Reply-To': '<photo@example.org>' },
    html: '<p>Thanks, that is the one.</p><p>Ada<br>Example Ltd</p>',
  });
  await signInAs('viewer');
  const element = page.getByTitle('The email', { exact: true });
  const frame = element.contentFrame();

  await page.goto(`/emails/${first}`);
  await expect(frame.getByAltText('Photo')).toHaveJSProperty('naturalWidth', 1);
  await expect(frame.getByText('Below')).toHaveCSS('direction', 'rtl');
  await expect(frame.getByText('More')).toHaveAttribute('href', 'https://example.org/news/more');
  await expect(page.getByRole('link', { name: 'Not the latest of 2 emails in a conversation' })).toBeInViewport();
  const box = async (name: string) => (await frame.getByAltText(name).boundingBox())!;
  const photo = await box('Photo');
  expect(photo.width / photo.height).toBeCloseTo(16 / 9, 1);
  expect((await box('Line')).height).toBeLessThan(5);
  expect((await box('Remote')).height).toBeLessThan(photo.height + 1);
  await expect(element).toHaveAttribute('sandbox', 'allow-popups allow-popups-to-escape-sandbox');

  await page.goto(`/emails/${reply}`);
  await expect(page.getByRole('link', { name: 'The latest of 2 emails' })).toBeVisible();
  await expect(frame.getByText('Example Ltd')).toBeVisible();
  const height = async () => (await element.boundingBox())!.height;
  const needed = (await frame.locator('html').boundingBox())!.height;
  await expect.poll(height).toBeGreaterThanOrEqual(needed);
  expect(await height()).toBeLessThan(200);
  await expectUsableEverywhere(page);
});

test('a body that could not be read is not called empty', async ({ page, mailslot, signInAs }) => {
  const to = 'sealed@reading.example';
  await storeRoute(mailslot, to);
  const id = await mailslot.send(to, 'Subject: Sealed\r\nContent-Type: application/pkcs7-mime\r\n\r\nsealed\r\n');
  await signInAs('viewer');
  await page.goto(`/emails/${id}`);
  await expect(page.getByText('Not all of this email could be read').locator('..')).toContainText('is encrypted');
  await expect(page.getByRole('tabpanel')).toHaveText('No text could be read.');
});

test('a large body is downloaded for curl, but not Mailgun’s by a viewer', async ({ page, mailslot, signInAs }) => {
  const receiver = await startReceiver();
  await signInAs('viewer');
  async function open(format: string) {
    const to = `${format}@curl.example`;
    await mailslot.connect(to, { url: receiver.url, format });
    const attachments = [{ fileName: 'a.bin', content: randomBytes(300_000) }];
    const id = await mailslot.send(to, message({ attachments }));
    await page.goto(`/emails/${id}?delivery=${(await settled(mailslot, id)).id}`);
    return receiver.about(id)[0]!.body;
  }
  const button = page.getByRole('button', { name: 'Download the body' });

  const sent = await open('sendgrid');
  const [download] = await Promise.all([page.waitForEvent('download'), button.click()]);
  expect(download.suggestedFilename()).toBe('request-body');
  expect((await buffer(await download.createReadStream())).equals(sent)).toBe(true);

  await open('mailgun');
  await expect(page.getByText('only an admin can download it')).toBeVisible();
  await expect(button).toBeHidden();
  await receiver.stop();
});
