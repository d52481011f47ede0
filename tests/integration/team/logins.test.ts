import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { freePort, startMailslot, type Mailslot } from '@/tests/support';
import { addMember, tokenOf, visitor, type Member } from '@/tests/support/team';

// The tests play the part of an HTTPS proxy, which lets each visitor have an address of its own.
const PUBLIC_URL = 'https://mail.example.com';
const LOGIN_COOKIE = '__Host-mailslot.login';
const WRONG = 'CredentialsSignin';
const THROTTLED = expect.stringMatching(/^Throttled1\d$/);

let mailslot: Mailslot;
let addresses = 0;

const from = (address = `192.0.2.${++addresses}`, url = mailslot.url) => visitor(url, { 'x-forwarded-for': address });
const accountStatus = async (browser: ReturnType<typeof from>) => (await browser.call('GET', '/v1/account')).status;

async function signedIn(member: Member) {
  const browser = from();
  expect(await browser.signIn(member)).toBe('ok');
  return browser;
}

beforeAll(async () => {
  mailslot = await startMailslot({ env: { MAILSLOT_URL: PUBLIC_URL, MAILSLOT_TRUSTED_PROXIES: '127.0.0.1' } });
});
afterAll(() => mailslot?.stop());

describe('a login', () => {
  test('is a secure cookie, and leads nowhere but to this site', async () => {
    const { email, password } = await addMember(mailslot, 'viewer');
    const form = { email: ` ${email.toUpperCase()} `, password, callbackUrl: `${PUBLIC_URL}.example.net/` };
    const response = await from().submit('callback/password', form);
    expect(await response.json()).toEqual({ url: `${PUBLIC_URL}/` });
    const cookie = response.headers.getSetCookie().find((line) => line.startsWith(LOGIN_COOKIE));
    for (const attribute of [/; Secure/, /; HttpOnly/, /; SameSite=Lax/i]) expect(cookie).toMatch(attribute);
  });

  test("follows a change of role at once, and ends with the user's removal", async () => {
    const member = await addMember(mailslot, 'viewer');
    const browser = await signedIn(member);
    expect((await browser.call('GET', '/v1/users')).status).toBe(403);
    await addMember(mailslot, 'admin');
    await mailslot.api('PATCH', `/v1/users/${member.id}`, { role: 'admin' });
    expect((await browser.call('GET', '/v1/users')).status).toBe(200);
    await mailslot.api('DELETE', `/v1/users/${member.id}`);
    expect(await accountStatus(browser)).toBe(401);
  });

  test('ends at sign-out, for a copy of its cookie too, and leaves the others', async () => {
    const member = await addMember(mailslot, 'viewer');
    const [leaving, staying, copy] = [await signedIn(member), await signedIn(member), from()];
    copy.cookies.set(LOGIN_COOKIE, leaving.cookies.get(LOGIN_COOKIE)!);
    expect(await accountStatus(copy)).toBe(200);
    await leaving.submit('signout');
    expect([await accountStatus(copy), await accountStatus(staying)]).toEqual([401, 200]);
  });

  test('is one of at most 50, of which the oldest goes', async () => {
    const member = await addMember(mailslot, 'viewer');
    const earlier = Array.from({ length: 50 }, (_, index) => String(index));
    await mailslot.sql('UPDATE user_account SET login_ids = $1 WHERE id = $2', [earlier, member.id]);
    await signedIn(member);
    const [row] = await mailslot.sql('SELECT login_ids FROM user_account WHERE id = $1', [member.id]);
    expect(row.login_ids).toEqual([...earlier.slice(1), expect.any(String)]);
  });

  test('ends everywhere with a change or a reset of the password', async () => {
    const member = await addMember(mailslot, 'viewer');
    const [here, elsewhere] = [await signedIn(member), await signedIn(member)];
    const changed = { ...member, password: 'quite another phrase' };
    await here.call('POST', '/v1/account/password', {
      currentPassword: member.password,
      newPassword: changed.password,
    });
    expect([await accountStatus(here), await accountStatus(elsewhere)]).toEqual([401, 401]);
    expect([await here.signIn(member), await here.signIn(changed)]).toEqual([WRONG, 'ok']);
    await mailslot.api('POST', `/v1/users/${member.id}/reset-password`);
    expect([await accountStatus(here), await here.signIn(changed)]).toEqual([401, WRONG]);
  });

  test('changes nothing without our header, or from another origin', async () => {
    const browser = await signedIn(await addMember(mailslot, 'viewer'));
    const rename = async (more: Record<string, string>) => {
      const headers = { 'content-type': 'application/json', ...more };
      return (await browser.send('/v1/account', { method: 'PATCH', body: '{"name":"Ada"}', headers })).status;
    };
    expect(await rename({})).toBe(403);
    expect(await rename({ 'x-mailslot-csrf': '1', 'sec-fetch-site': 'cross-site' })).toBe(403);
    expect(await rename({ 'x-mailslot-csrf': '1', 'sec-fetch-site': 'same-site' })).toBe(403);
    expect(await rename({ 'x-mailslot-csrf': '1', 'sec-fetch-site': 'same-origin', authorization: 'Basic eDp5' })).toBe(
      200,
    );
  });

  test('cannot be renewed', async () => {
    const browser = await signedIn(await addMember(mailslot, 'viewer'));
    const cookie = browser.cookies.get(LOGIN_COOKIE);
    await browser.send('/api/auth/session');
    await browser.submit('session');
    expect(browser.cookies.get(LOGIN_COOKIE)).toBe(cookie);
  });

  test('is not made from a damaged cookie or an oversized form', async () => {
    const browser = from();
    browser.cookies.set(LOGIN_COOKIE, '%not.a.token');
    expect(await accountStatus(browser)).toBe(401);
    expect((await browser.submit('callback/password', { password: 'x'.repeat(20_000) })).status).toBe(413);
  });
});

describe('wrong passwords', () => {
  const guess = (email: string, browsers: ReturnType<typeof from>[]) =>
    Promise.all(browsers.map((browser) => browser.signIn({ email, password: 'not the password' })));
  const times = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, i) => make(i));
  const fiveWrongThenThrottled = [...times(5, () => WRONG), THROTTLED, THROTTLED];

  /** Stands for a great many more guesses, each of which would take its time to check. */
  const useUp = (kind: string) =>
    mailslot.sql('UPDATE sign_in_throttle SET points = 1000 WHERE key LIKE $1', [`%:${kind}:%`]);

  test('shut out the address that sends them, in every web process, until the time is over', async () => {
    const member = await addMember(mailslot, 'admin');
    const guessers = times(7, (index) => from(`2001:db8:0:1::${index}`));
    expect((await guess(member.email, guessers)).sort()).toEqual(fiveWrongThenThrottled);
    expect(await from('2001:db8:0:2::1').signIn(member)).toBe('ok');

    const PORT = await freePort();
    const second = mailslot.command(['web'], { PORT });
    await second.printed(/Mailslot is ready/);
    const answer = await from('2001:db8:0:1::9', `http://127.0.0.1:${PORT}`).signIn(member).finally(second.stop);
    expect(answer).toEqual(THROTTLED);

    await mailslot.sql('UPDATE sign_in_throttle SET expire = expire - 15 * 60000');
    expect(await guessers[0]!.signIn(member)).toBe('ok');
  });

  test('get the same answers for an address that has no account', async () => {
    const guessers = times(7, () => from('198.51.100.1'));
    expect((await guess('nobody@example.com', guessers)).sort()).toEqual(fiveWrongThenThrottled);
  });

  test('from everywhere leave the usual browser its way in, and a reset lets a new one in', async () => {
    const [member, other] = [await addMember(mailslot, 'admin'), await addMember(mailslot, 'viewer')];
    const [usual, othersBrowser] = [await signedIn(member), await signedIn(other)];
    await useUp('account');
    expect([await from().signIn(member), await othersBrowser.signIn(member)]).toEqual([THROTTLED, THROTTLED]);
    expect(await usual.signIn(member)).toBe('ok');

    const { link } = await mailslot.api('POST', `/v1/users/${member.id}/reset-password`);
    await mailslot.api('POST', '/v1/invitations/accept', { token: tokenOf(link), password: member.password });
    expect(await from().signIn(member)).toBe('ok');
    await useUp('account');
    expect(await usual.signIn(member), 'it knew only the old password').toEqual(THROTTLED);
  });

  test('add no rows once their address is shut out', async () => {
    await guess('first@example.com', [from('198.51.100.2')]);
    await useUp('address');
    const before = await mailslot.sql('SELECT key FROM sign_in_throttle ORDER BY key');
    expect(await guess('second@example.com', [from('198.51.100.2')])).toEqual([THROTTLED]);
    expect(await mailslot.sql('SELECT key FROM sign_in_throttle ORDER BY key')).toEqual(before);
  });

  test('are counted in the change of password too', async () => {
    const browser = await signedIn(await addMember(mailslot, 'viewer'));
    const body = { currentPassword: 'not the password', newPassword: 'quite another phrase' };
    const answers = await Promise.all(times(6, () => browser.call('POST', '/v1/account/password', body)));
    expect(answers.map(({ status }) => status).sort()).toEqual([422, 422, 422, 422, 422, 429]);
  });
});

test("the dashboard's security headers are on its pages, and not on the API or the signed links", async () => {
  const headersOf = async (path: string) => (await from().send(path)).headers;
  for (const path of ['/', '/sign-in', '/settings/team', '/no-such-page']) {
    const headers = await headersOf(path);
    expect(headers.get('content-security-policy'), path).toMatch(/^default-src 'self';.*frame-ancestors 'none'/);
    expect(headers.get('content-security-policy')).not.toMatch(/http|\*|unsafe-eval/);
    expect(headers.get('x-content-type-options')).toBe('nosniff');
    expect(headers.get('referrer-policy')).toBe('no-referrer');
  }
  for (const path of ['/v1/emails/0/html', '/links/0'])
    expect((await headersOf(path)).has('x-frame-options')).toBe(false);
});
