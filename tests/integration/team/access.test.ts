import { isContractProcedure } from '@orpc/contract';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { contract } from '@/lib/contracts';
import { hasRole, role, type Role } from '@/lib/contracts/roles';
import { startMailslot, type Mailslot } from '@/tests/support';
import { addMember, tokenOf, visitor } from '@/tests/support/team';

interface Operation {
  name: string;
  method: string;
  path: string;
  access: Role;
}

function operationsIn(node: any): Operation[] {
  if (!isContractProcedure(node)) return Object.values(node).flatMap(operationsIn);
  const { route, meta } = node['~orpc'] as any;
  const path = route.path.replace(/\{.*?\}/g, '0');
  return [{ name: `${route.method} ${route.path}`, method: route.method, path, access: meta.access }];
}

const operations = operationsIn(contract);
const isPublic = ({ access }: Operation) => (access as string) === 'public';

let mailslot: Mailslot;
const keys = {} as Record<Role, string>;

const bearer = (key: string) => ({ authorization: `Bearer ${key}` });
const statusWith = async (headers: Record<string, string>, path = '/v1/webhooks', method = 'GET') =>
  (await fetch(mailslot.url + path, { method, headers })).status;
const statusOf = async (...call: Parameters<Mailslot['request']>) => (await mailslot.request(...call)).status;

beforeAll(async () => {
  mailslot = await startMailslot();
  for (const name of role.options) keys[name] = (await mailslot.api('POST', '/v1/api-keys', { name, role: name })).key;
});
afterAll(() => mailslot?.stop());

describe('the first admin', () => {
  const admin = { name: 'Ada', password: 'a long enough phrase' };

  test('needs the printed link', async () => {
    expect(await statusOf('POST', '/v1/setup', { ...admin, email: 'a@example.com', token: 'guess' })).toBe(403);
  });

  test('is made once when uses of the link race', async () => {
    const token = tokenOf(mailslot.setupLink()!);
    const statuses = await Promise.all(
      [1, 2, 3].map((n) => statusOf('POST', '/v1/setup', { ...admin, email: `${n}@example.com`, token })),
    );
    expect(statuses.sort()).toEqual([201, 403, 403]);
    expect((await mailslot.api('GET', '/v1/users')).data).toMatchObject([{ role: 'admin', hasPassword: true }]);
    expect(await mailslot.sql('SELECT FROM sign_in_link')).toEqual([]);
  });
});

describe('every operation', () => {
  test('needs a caller, but for these', () => {
    const open = operations.filter(isPublic).map(({ name }) => name);
    expect(open.sort()).toEqual(['GET /health', 'POST /invitations/accept', 'POST /setup']);
  });

  describe.each(['/v1', '/v1/transactional/inbound'])('below %s', (base) => {
    test.each(operations.filter((operation) => !isPublic(operation)))(
      '$name refuses strangers and roles below $access',
      async ({ method, path, access }) => {
        expect(await statusWith({}, base + path, method)).toBe(401);
        expect(await statusWith(bearer('msk_wrong'), base + path, method)).toBe(401);
        for (const lower of role.options.filter((held) => !hasRole(held, access))) {
          expect(await statusWith(bearer(keys[lower]), base + path, method), lower).toBe(403);
        }
      },
    );
  });
});

describe('an API key', () => {
  test('is taken with its scheme in any case, and with nothing added or missing', async () => {
    expect(await statusWith({ authorization: `bEARER   ${keys.viewer}` })).toBe(200);
    for (const wrong of ['', mailslot.key.slice(0, -1), `${mailslot.key}0`, `${keys.viewer} more`]) {
      expect(await statusWith(bearer(wrong))).toBe(401);
    }
  });

  test('is shown once, noted when used, and refused once revoked', async () => {
    const { id, key } = await mailslot.api('POST', '/v1/api-keys', { name: ' Billing ', role: 'Operator' });
    const read = () => mailslot.api('GET', `/v1/api-keys/${id}`);
    expect(await read()).toMatchObject({ name: 'Billing', role: 'operator', hint: key.slice(-4), lastUsedAt: null });
    const stored = [await read(), await mailslot.sql('TABLE api_key'), await mailslot.sql('TABLE audit_entry')];
    expect(JSON.stringify(stored) + mailslot.output()).not.toContain(key.slice(4));

    await statusWith(bearer(key));
    const { lastUsedAt } = await read();
    await statusWith(bearer(key));
    expect(await read()).toMatchObject({ lastUsedAt: expect.stringContaining(lastUsedAt) });
    await mailslot.sql("UPDATE api_key SET last_used_at = last_used_at - interval '61 s'");
    await statusWith(bearer(key));
    expect(Date.parse((await read()).lastUsedAt)).toBeGreaterThan(Date.parse(lastUsedAt));

    await mailslot.api('PATCH', `/v1/api-keys/${id}`, { name: 'Invoices' });
    await mailslot.api('DELETE', `/v1/api-keys/${id}`);
    expect(await statusWith(bearer(key))).toBe(401);
    expect((await mailslot.api('GET', `/v1/audit?q=${id}`)).data.map((entry: any) => entry.summary)).toEqual([
      'Revoked the API key "Invoices".',
      'Renamed the API key "Billing" to "Invoices".',
      'Created the operator API key "Billing".',
    ]);
  });

  test('has no account', async () => expect(await statusOf('GET', '/v1/account')).toBe(403));
});

describe('users', () => {
  const accept = (link: string) =>
    statusOf('POST', '/v1/invitations/accept', { token: tokenOf(link), password: 'a long enough phrase' });

  test('an address is on the team once, however it is written', async () => {
    expect(await mailslot.api('POST', '/v1/users', { email: ' Grace@Example.com ' })).toMatchObject({
      email: 'grace@example.com',
      name: 'grace',
      role: 'viewer',
    });
    expect(await statusOf('POST', '/v1/users', { email: 'GRACE@example.com' })).toBe(409);
  });

  test('a link works once, and not when replaced, expired or left by a removed user', async () => {
    const { id, link: replaced } = await mailslot.api('POST', '/v1/users', { email: 'links@example.com' });
    const renew = async () => (await mailslot.api('POST', `/v1/users/${id}/reset-password`)).link;
    const link = await renew();
    expect(await accept(replaced)).toBe(403);
    expect((await Promise.all([accept(link), accept(link)])).sort()).toEqual([200, 403]);

    const expired = await renew();
    await mailslot.sql('UPDATE sign_in_link SET expires_at = now() WHERE user_id = $1', [id]);
    expect(await accept(expired)).toBe(403);

    const orphan = await renew();
    await mailslot.api('DELETE', `/v1/users/${id}`);
    expect(await accept(orphan)).toBe(403);
    const asAdmin = { token: tokenOf(orphan), name: 'X', email: 'x@example.com', password: 'a long enough phrase' };
    expect(await statusOf('POST', '/v1/setup', asAdmin)).toBe(403);
  });

  test('nobody can change their own role through their account', async () => {
    const browser = visitor(mailslot.url);
    await browser.signIn(await addMember(mailslot, 'viewer'));
    expect((await browser.call('PATCH', '/v1/account', { name: 'Eve', role: 'admin' })).status).toBe(422);
    const renamed = await browser.call('PATCH', '/v1/account', { name: 'Eve' });
    expect(await renamed.json()).toMatchObject({ name: 'Eve', role: 'viewer' });
  });

  test('an admin who has joined always remains, even when two leave at once', async () => {
    await mailslot.api('POST', '/v1/users', { email: 'only-invited@example.com', role: 'admin' });
    await addMember(mailslot, 'admin');
    const admins = () => mailslot.sql("SELECT id FROM user_account WHERE role = 'admin' AND password_hash IS NOT NULL");
    const [first, second] = await admins();
    const statuses = await Promise.all([
      statusOf('DELETE', `/v1/users/${first.id}`),
      statusOf('PATCH', `/v1/users/${second.id}`, { role: 'viewer' }),
    ]);
    expect(statuses).toContain(409);
    expect(await admins()).toHaveLength(1);
  });

  test('the audit log is searched by words, with no wildcards', async () => {
    const found = async (q: string) => (await mailslot.api('GET', `/v1/audit?${new URLSearchParams({ q })}`)).data;
    expect(await found(' GRACE  invited')).toMatchObject([{ actor: 'MAILSLOT_ADMIN_KEY', action: 'user.created' }]);
    for (const q of ['%', 'gr_ce', '\\']) expect(await found(q)).toEqual([]);
  });
});

describe('the command line', () => {
  async function run(...args: string[]) {
    const command = mailslot.command(args);
    let stdout = '';
    command.child.stdout!.on('data', (text) => (stdout += text));
    return { code: await command.ended, stdout: stdout.trim(), all: command.output().trim() };
  }

  test('adds, lists, resets and removes a user', async () => {
    const added = await run('users', 'add', 'Cli@Example.com', '--role', 'Operator', '--name', 'Cleo');
    expect(added).toMatchObject({ code: 0, stdout: expect.stringMatching(/^http:\S+\/invite\?token=\w+$/) });
    expect((await run('users', 'list')).stdout).toMatch(/^cli@example\.com +operator +never +Cleo$/m);
    const reset = await run('users', 'reset-password', 'CLI@example.com');
    await mailslot.api('POST', '/v1/invitations/accept', {
      token: tokenOf(reset.stdout),
      password: 'yet another phrase',
    });
    expect((await run('users', 'remove', 'cli@example.com')).code).toBe(0);
    expect((await mailslot.api('GET', '/v1/audit')).data[0]).toMatchObject({
      actor: expect.stringMatching(/^Command line/),
      summary: 'Removed cli@example.com.',
    });
  });

  test('creates, lists and revokes a key', async () => {
    const { stdout: key } = await run('keys', 'create', 'Script', '--role', 'admin');
    expect(await statusWith(bearer(key), '/v1/users')).toBe(200);
    const [{ id }] = JSON.parse((await run('keys', 'list', '--json')).stdout);
    expect((await run('keys', 'revoke', id)).code).toBe(0);
    expect(await statusWith(bearer(key))).toBe(401);
  });

  test.each([
    [['users', 'remove', 'nobody@example.com'], 1, /^There is no user with the address nobody@example\.com\.$/],
    [['keys', 'create', 'x', '--role', 'root'], 2, /^role: .*viewer.*$/],
  ])('%j fails with one line', async (args, code, message) => {
    expect(await run(...args)).toEqual({ code, stdout: '', all: expect.stringMatching(message) });
  });

  test('says so when the database is not running', async () => {
    const command = mailslot.command(['users', 'list'], { MAILSLOT_DATA_DIR: `${mailslot.dataDir}/other` });
    expect(await command.ended).toBe(1);
    expect(command.output()).toMatch(/^No database is running .*\n$/);
  });
});
