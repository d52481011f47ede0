import { expect, test } from './support';

test('each answer has a nonce of its own, whatever the request says, and the API has none', async ({ request }) => {
  const headers = { 'x-mailslot-nonce': 'chosen', 'content-security-policy': "script-src 'nonce-chosen'" };
  const scriptPolicy = async (path: string) => {
    const answer = await request.get(path, { headers });
    expect(await answer.text()).not.toContain('chosen');
    return /script-src[^;]*/.exec(answer.headers()['content-security-policy'] ?? '')?.[0];
  };
  const first = await scriptPolicy('/sign-in');
  expect(first).toMatch(/^script-src 'nonce-[\w+/]{22}==' 'strict-dynamic'$/);
  expect(await scriptPolicy('/sign-in')).not.toBe(first);
  expect(await scriptPolicy('/v1/health')).toBeUndefined();
});

test('a script that is slipped into a page does not run', async ({ page, browserProblems }) => {
  await page.route('**/sign-in', async (route) => {
    const response = await route.fetch();
    const body = (await response.text()).replace('</body>', '<script>window.ran = true</script></body>');
    await route.fulfill({ response, body });
  });
  await page.goto('/sign-in');
  await expect.poll(() => browserProblems).toEqual([expect.stringContaining('script-src-elem stopped inline')]);
  expect(await page.evaluate(() => 'ran' in window)).toBe(false);
  browserProblems.length = 0;
});

test('a page starts, and has its theme before any script file has loaded', async ({ page, mailslot, signInAs }) => {
  await page.addInitScript(() => location.protocol === 'http:' && localStorage.setItem('theme', 'dark'));
  let scripts = Promise.withResolvers<void>();
  await page.route('**/_next/**/*.js', (asked) => scripts.promise.then(() => asked.continue()));

  async function visit(path: string) {
    await page.goto('about:blank');
    scripts = Promise.withResolvers();
    await page.goto(mailslot.url + path, { waitUntil: 'commit' });
    await expect(page.locator('html'), path).toContainClass('dark');
    scripts.resolve();
    // Next adds it once React has taken over.
    await expect(page.locator('next-route-announcer'), path).toBeAttached();
    await page.waitForLoadState();
  }

  // One of each kind. The other tests fail on any page that breaks its policy.
  for (const path of ['/sign-in', '/no-such-page']) await visit(path);
  await signInAs('admin');
  for (const path of ['/', '/api-reference']) await visit(path);
});
