import { afterAll, beforeAll, expect, test } from 'vitest';
import { message, openSmtp, startMailslot, startReceiver, until, type Mailslot, type Receiver } from '@/tests/support';
import { processed, settled } from '@/tests/support/deliveries';

let mailslot: Mailslot;
let receiver: Receiver;
let hooks: Record<'support' | 'billing', object>;
beforeAll(async () => {
  mailslot = await startMailslot();
  receiver = await startReceiver();
  const hook = async (name: string) => ({
    type: 'webhook',
    webhookId: (await mailslot.api('POST', '/v1/webhooks', { url: `${receiver.url}/${name}` })).id,
  });
  hooks = { support: await hook('support'), billing: await hook('billing') };
});
afterAll(() => mailslot.stop());

const STORE = { type: 'store' };
const route = (name: string, recipient: string, more: object = {}) =>
  mailslot.api('POST', '/v1/routes', { name, recipient, actions: [STORE], ...more });
const timeline = async (id: string) => (await mailslot.api('GET', `/v1/emails/${id}/timeline`)).data;
const matched = async (id: string) => (await processed(mailslot, id)).matchedRoutes.map(({ name }: any) => name);
async function rcpt(to: string, from = 'sender@example.org') {
  const smtp = await openSmtp(mailslot.smtpPort);
  return (await smtp.begin(from, to).finally(smtp.close)).text;
}

test('one email makes one event for each webhook, which sees only the recipients that led to it', async () => {
  await route('Second', 'help@one.example', { actions: [hooks.support] });
  await route('First', 'team-*@one.example', { priority: 1, actions: [hooks.support, STORE] });
  await route('Secret', 'audit@one.example', { actions: [hooks.billing] });
  const id = await mailslot.send(['HELP@one.example', 'team-a@one.example', 'audit@one.example']);
  const events = Object.fromEntries(
    (await receiver.waitFor(2, id)).map(({ path, json }) => [
      path,
      [json.data.matched_route.name, json.data.email.envelope.to.sort()],
    ]),
  );
  expect(events).toEqual({
    '/hook/support': ['First', ['HELP@one.example', 'team-a@one.example']],
    '/hook/billing': ['Secret', ['audit@one.example']],
  });
  expect((await mailslot.api('GET', `/v1/deliveries?emailId=${id}`)).data).toHaveLength(2);
});

test('every field can be tested', async () => {
  const conditions = [
    ['sender', 'equals', 'BOUNCE@example.org'],
    ['from', 'matches', '^ADA@'],
    ['subject', 'contains', 'rÜckerstattung'],
    ['body', 'contains', 'money back'],
    ['Header: X-Priority', 'equals', ' 1 '],
    ['attachment', 'matches', '\\.pdf$'],
    ['kind', 'equals', 'Person'],
    ['spam', 'equals', false],
    ['spf', 'equals', 'pass'],
    ['dkim', 'equals', 'none'],
    ['dmarc', 'equals', 'pass'],
  ].map(([field, operator, value]) => ({ field, operator, value }));
  await route('All', 'in@two.example', { conditions });
  for (const condition of conditions)
    await route(`Not ${condition.field}`, 'in@two.example', { conditions: [{ ...condition, negate: true }] });
  await route('Absent', 'in@two.example', {
    conditions: [{ field: 'header:x-none', operator: 'matches', value: '.*' }],
  });
  await route('Not absent', 'in@two.example', {
    conditions: [{ field: 'header:x-none', operator: 'contains', value: '', negate: true }],
  });

  const attachments = ['a.txt', 'B.PDF'].map((fileName) => ({ fileName, content: 'x' }));
  const sent = message({
    from: 'ada@example.org',
    subject: 'Eine Rückerstattung',
    text: 'I want my money\nback.',
    headers: { 'X-Priority': '1' },
    attachments,
  });
  expect(await matched(await mailslot.send('in@two.example', sent, { from: 'bounce@example.org' }))).toEqual([
    'All',
    'Not absent',
  ]);
});

test('the timeline keeps why each route did or did not act, as the routes stood then', async () => {
  const billing = await route('Billing', 'in@three.example', {
    priority: 1,
    conditions: [{ field: 'subject', operator: 'contains', value: 'invoice' }],
  });
  await route('Off', 'in@three.example', { priority: 2, enabled: false });
  await route('Catch', '*@three.example', { priority: 3, stop: true });
  await route('Late', 'in@three.example', { priority: 3 });
  const id = await mailslot.send('in@three.example', message({ subject: 'My bill' }));
  await processed(mailslot, id);
  await mailslot.api('DELETE', `/v1/routes/${billing.id}`);

  const { routes } = (await timeline(id)).find(({ type }: any) => type === 'routed').recipients[0];
  expect(routes.map(({ name, result }: any) => `${name}: ${result}`)).toEqual([
    'Billing: not_matched',
    'Off: disabled',
    'Catch: matched',
    'Late: skipped',
  ]);
  expect(routes[0].conditions).toEqual([
    { field: 'subject', operator: 'contains', value: 'invoice', negate: false, passed: false, actual: 'My bill' },
  ]);
});

test('a reject route answers at RCPT, before all others, and opens no address of its own', async () => {
  await route('Open', 'in@four.example', { priority: 1, stop: true });
  const conditions = [{ field: 'sender', operator: 'contains', value: '@spam.example' }];
  await route('Block', '*@four.example', {
    priority: 999,
    conditions,
    actions: [{ type: 'reject', message: 'Non merci,\r\n250 désolé' }],
  });
  expect(await rcpt('in@four.example', 'x@SPAM.example')).toBe('550 5.7.1 Non merci, 250 desole');
  expect(await rcpt('in@four.example')).toMatch(/^354/);
  expect(await rcpt('other@four.example')).toMatch(/^550 5\.1\.1/);
});

test.each([
  [{ conditions: [{ field: 'subject', operator: 'matches', value: '(unclosed' }] }, 'conditions.0.value'],
  [{ conditions: [{ field: 'subject', operator: 'matches', value: '(a)\\1' }] }, 'conditions.0.value'],
  [{ conditions: [{ field: 'colour', operator: 'equals', value: 'red' }] }, 'conditions.0.field'],
  [{ conditions: [{ field: 'spf', operator: 'equals', value: 'passed' }] }, 'conditions.0.value'],
  [
    { conditions: [{ field: 'body', operator: 'equals', value: 'x' }], actions: [{ type: 'reject', message: 'No' }] },
    'conditions.0.field',
  ],
  [{ actions: [{ type: 'webhook', webhookId: 'nosuchwebhook0' }] }, 'actions.0.webhookId'],
  [{ actions: [] }, 'actions'],
  [{ recipient: 'example.com' }, 'recipient'],
  [{ recipient: 'a@*' }, 'recipient'],
  [{ name: 'a\0b' }, 'name'],
])('%j is refused, naming %s', async (fields, field) => {
  const answer = await mailslot.request('POST', '/v1/routes', {
    name: 'Bad',
    recipient: 'a@example.com',
    actions: [STORE],
    ...fields,
  });
  expect([answer.status, (await answer.json()).error.details.map((detail: any) => detail.field)]).toEqual([
    422,
    [field],
  ]);
});

test('a change holds for the very next email', async () => {
  const smtp = await openSmtp(mailslot.smtpPort);
  await smtp.command('MAIL FROM:<sender@example.org>');
  for (let round = 0; round < 10; round++) {
    const { id } = await route('Brief', 'in@five.example');
    expect((await smtp.command('RCPT TO:<in@five.example>')).code).toBe(250);
    await mailslot.api('DELETE', `/v1/routes/${id}`);
    expect((await smtp.command('RCPT TO:<in@five.example>')).code).toBe(550);
  }
  smtp.close();
});

test('routing waits while a result that it needs is temperror, and only then', async () => {
  await route('Checked', 'checked@six.example', { conditions: [{ field: 'spf', operator: 'equals', value: 'pass' }] });
  await route('Plain', 'plain@six.example');
  mailslot.dns.records['flaky.example'] = { TXT: 'v=spf1 ip4:127.0.0.1 -all' };
  mailslot.dns.mode = 'servfail';
  const send = (to: string) => mailslot.send(to, message(), { from: 'a@flaky.example' });
  const [waiting, overdue, plain] = [
    await send('checked@six.example'),
    await send('checked@six.example'),
    await send('plain@six.example'),
  ];
  expect((await processed(mailslot, plain)).authentication.spf.result).toBe('temperror');
  await until('the wait to show', async () => (await timeline(waiting)).at(-1).type === 'waiting');

  await mailslot.sql(`UPDATE email SET received_at = now() - interval '61 minutes' WHERE id = $1`, [overdue]);
  expect((await processed(mailslot, overdue)).status).toBe('unrouted');
  mailslot.dns.mode = 'answer';
  expect(await matched(waiting)).toEqual(['Checked']);
});

test("rerouting runs today's routes, and delivers only to webhooks that have not had the email", async () => {
  const first = await route('First', 'in@seven.example', { enabled: false, actions: [hooks.support] });
  const ids = [
    await mailslot.send('in@seven.example', message({ text: 'An invoice' })),
    await mailslot.send('in@seven.example'),
  ];
  for (const id of ids) expect((await processed(mailslot, id)).status).toBe('unrouted');

  await mailslot.api('PATCH', `/v1/routes/${first.id}`, { enabled: true });
  expect(
    (await mailslot.api('POST', '/v1/emails/reroute', { ids })).data.map(({ deliveryIds }: any) => deliveryIds.length),
  ).toEqual([1, 1]);
  await settled(mailslot, ids[0]!);
  const second = await route('Second', 'in@seven.example', {
    conditions: [{ field: 'body', operator: 'contains', value: 'invoice' }],
    actions: [hooks.billing],
  });
  for (const id of ids) await mailslot.api('POST', `/v1/emails/${id}/reroute`);

  expect((await receiver.waitFor(2, ids[0])).map(({ path }) => path)).toEqual(['/hook/support', '/hook/billing']);
  expect((await mailslot.api('GET', `/v1/deliveries?emailId=${ids[1]}`)).data).toHaveLength(1);
  expect((await mailslot.api('GET', `/v1/emails?routeId=${second.id}`)).data.map(({ id }: any) => id)).toEqual([
    ids[0],
  ]);
  expect((await timeline(ids[0]!)).filter(({ type }: any) => type === 'routed')).toHaveLength(3);
});

test('a draft is tried on recent mail', async () => {
  await route('All', '*@eight.example');
  const ids = [];
  for (const text of ['Order 1234', 'No number', 'order 99999'])
    ids.push((await processed(mailslot, await mailslot.send('in@eight.example', message({ text })))).id);
  const draft = {
    name: '',
    recipient: 'IN@eight.example',
    conditions: [{ field: 'body', operator: 'matches', value: 'order \\d{4}' }],
    actions: [],
  };
  const { checked, matched, sample } = await mailslot.api('POST', '/v1/routes/backtest', { route: draft });
  expect(checked).toBe((await mailslot.sql('SELECT count(*)::int FROM reading'))[0].count);
  expect([matched, sample.map(({ id }: any) => id)]).toEqual([2, [ids[2], ids[0]]]);
});

test('routes can be reordered, and say whether their address would bounce without them', async () => {
  const [a, b, c] = [
    await route('A', 'in@nine.example'),
    await route('B', 'in@nine.example'),
    await route('C', 'only@nine.example'),
  ];
  await mailslot.api('POST', `/v1/routes/${c.id}/move`, { position: 'after', routeId: a.id });
  const first = await mailslot.api('GET', '/v1/routes?order=priority&q=NINE&limit=2');
  const rest = await mailslot.api('GET', `/v1/routes?order=priority&q=NINE&cursor=${first.nextCursor}`);
  expect([...first.data, ...rest.data].map(({ name }: any) => name)).toEqual(['A', 'C', 'B']);
  expect((await mailslot.api('GET', `/v1/routes/${b.id}`)).bouncesIfDeleted).toBe(false);
  expect((await mailslot.api('GET', `/v1/routes/${c.id}`)).bouncesIfDeleted).toBe(true);
});

test('a domain is verified when its MX points here', async () => {
  await route('Deep', '*@*.deep.example');
  Object.assign(mailslot.dns.records, {
    'one.example': { MX: 'localhost' },
    'two.example': { MX: 'mx.other.example' },
    'mailslot-check.deep.example': { MX: 'LOCALHOST' },
  });
  const statuses = Object.fromEntries(
    (await mailslot.api('GET', '/v1/domains')).data.map(({ name, status }: any) => [name, status]),
  );
  expect(statuses).toMatchObject({
    'one.example': 'verified',
    'two.example': 'elsewhere',
    'three.example': 'missing',
    '*.deep.example': 'verified',
  });
});
