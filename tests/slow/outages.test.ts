import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startMailslot, startReceiver, until, type Mailslot } from '@/tests/support';
import { deliveryOf, settled } from '@/tests/support/deliveries';

let mailslot: Mailslot;
beforeAll(async () => void (mailslot = await startMailslot()));
afterAll(() => mailslot.stop());

const get = (path: string) => mailslot.api('GET', `/v1${path}`);
const post = (path: string, body?: object) => mailslot.api('POST', `/v1${path}`, body);
const WAITS = { retrySchedule: [3600, 3600] };

/** A webhook whose receiver is down, and emails that have had one attempt. */
async function outage(count: number, settings: object = {}) {
  const receiver = await startReceiver(() => 503);
  const to = `port-${receiver.port}@example.com`;
  const { webhook } = await mailslot.connect(to, { url: receiver.url, retrySchedule: [], ...settings });
  const ids = await Promise.all(Array.from({ length: count }, () => mailslot.send(to)));
  const deliveries = await Promise.all(ids.map((id) => deliveryOf(mailslot, id, (found) => found.attemptCount)));
  const path = `/webhooks/${webhook.id}`;
  const taken: string[] = [];
  return {
    ...{ receiver, to, ids, deliveries, path, taken, webhookId: webhook.id },
    change: (changes: object) => mailslot.api('PATCH', `/v1${path}`, changes),
    mend: () => (receiver.handler = ({ json }) => (taken.push(json.event_id), 200)),
    reach: (health: object) => expect.poll(() => get(path), { timeout: 30_000 }).toMatchObject({ health }),
    chains: async (query = '') => (await get(`/deliveries/chains?webhookId=${webhook.id}&${query}`)).data,
  };
}

const eventIds = (deliveries: any[]) => deliveries.map(({ eventId }) => eventId).sort();

describe('an original with its replays', () => {
  test('is one thing in every count and list, before and after it is mended', async () => {
    const { webhookId, ids, deliveries, change, mend, reach, chains } = await outage(3);
    async function expectEverywhere(status: string, open: { pending: number; failed: number }) {
      await reach(open);
      const { attention, backlog } = await get('/stats');
      expect({ pending: backlog.pending, failed: attention.failed }).toEqual(open);
      const metrics = await (await mailslot.request('GET', '/v1/metrics')).text();
      expect(metrics).toContain(`deliveries_pending{webhook="${webhookId}"} ${open.pending}\n`);
      expect(metrics).toContain(`deliveries_unresolved{webhook="${webhookId}"} ${open.failed}\n`);
      for (const listed of ['pending', 'failed', 'delivered']) {
        expect(await chains(`status=${listed}`)).toHaveLength(listed === status ? 3 : 0);
        expect((await get(`/emails?status=${listed}`)).data).toHaveLength(listed === status ? 3 : 0);
      }
      expect((await chains()).map(({ id }: any) => id).sort()).toEqual(deliveries.map(({ id }) => id).sort());
    }
    const replayAll = async () => expect((await post('/replays', { filter: { status: 'failed' } })).count).toBe(3);

    await change({ paused: true });
    await replayAll();
    await expectEverywhere('pending', { pending: 3, failed: 0 });
    await change({ paused: false });
    await expectEverywhere('failed', { pending: 0, failed: 3 });
    expect((await get('/stats')).totals).toMatchObject({ delivered: 0, failed: 3, mended: 0 });
    expect((await get('/deliveries?status=failed')).data).toHaveLength(6);
    const page = await get('/deliveries/chains?status=failed&limit=2&finishedSince=2020-01-01');
    expect(page.data).toMatchObject([{ replayCount: 1, current: { origin: 'bulk', isCurrent: true } }, {}]);
    expect(await chains(`status=failed&cursor=${page.nextCursor}`)).toHaveLength(1);
    expect(await chains('status=failed&finishedSince=2100-01-01')).toEqual([]);

    mend();
    await replayAll();
    await expectEverywhere('delivered', { pending: 0, failed: 0 });
    await post(`/emails/${ids[0]}/replay-webhook`);
    await expectEverywhere('delivered', { pending: 0, failed: 0 });
    expect((await get('/stats')).totals).toMatchObject({ received: 3, delivered: 3, failed: 3, mended: 3 });
  });

  test('is replayed by a period and status as it is listed', async () => {
    const { webhookId, deliveries, receiver, mend, reach, chains } = await outage(2);
    const later = new Date().toISOString();
    async function expectCount(filter: Record<string, string>, count: number) {
      expect(await chains(String(new URLSearchParams(filter)))).toHaveLength(count);
      const dryRun = { filter: { ...filter, webhookId, asChains: true }, dryRun: true };
      expect(await post('/replays', dryRun)).toEqual({ count });
    }
    mend();
    await post('/replays', { filter: { webhookId, status: 'failed' } });
    await reach({ failed: 0, pending: 0 });
    await expectCount({ status: 'delivered', until: later }, 2);
    await expectCount({ status: 'delivered', since: later }, 0);
    await expectCount({ since: later }, 0);

    receiver.handler = () => 503;
    await post(`/deliveries/${deliveries[0].id}/replay`);
    await reach({ failed: 1, pending: 0 });
    await expectCount({ status: 'delivered' }, 1);
    await expectCount({}, 2);
    await post(`/deliveries/${(await chains('status=failed'))[0].current.id}/dismiss`);
  });

  test('is replayed by the ids of its emails', async () => {
    const { ids, taken, mend, reach } = await outage(3);
    mend();
    expect((await post('/replays', { filter: { emailIds: ids.slice(1), status: 'failed' } })).count).toBe(2);
    await reach({ failed: 1, pending: 0 });
    expect(taken).toHaveLength(2);
  });
});

describe('Retry now', () => {
  test('sends one delivery, or all of a webhook, under the same event id, and is on record', async () => {
    const { deliveries, path, webhookId, taken, mend, reach } = await outage(3, WAITS);
    const [first] = deliveries;
    await reach({ pending: 3, retrying: 3 });
    mend();
    const answer = await mailslot.request('POST', `/v1/deliveries/${first.id}/retry`);
    expect([answer.status, await answer.json()]).toEqual([202, { count: 1 }]);
    await reach({ pending: 2 });
    expect(await post(`${path}/retry`)).toEqual({ count: 2 });
    await reach({ pending: 0 });
    expect(taken.sort()).toEqual(eventIds(deliveries));

    expect([await post(`${path}/retry`), await post(`/deliveries/${first.id}/retry`)]).toEqual([
      { count: 0 },
      { count: 0 },
    ]);
    expect((await get('/audit?limit=2')).data).toMatchObject([
      { action: 'webhook.retried', targetId: webhookId },
      { action: 'delivery.retried', targetId: first.id },
    ]);
    for (const kind of ['webhooks', 'deliveries'])
      expect((await mailslot.request('POST', `/v1/${kind}/unknown/retry`)).status).toBe(404);
  });

  test('of a failed original reaches its waiting replay', async () => {
    const { deliveries, change, mend, reach } = await outage(1);
    await change(WAITS);
    await post(`/deliveries/${deliveries[0].id}/replay`);
    await reach({ retrying: 1, failed: 0 });
    mend();
    expect(await post(`/deliveries/${deliveries[0].id}/retry`)).toEqual({ count: 1 });
    await reach({ pending: 0, failed: 0 });
  });

  test('is what a bulk replay does to pending deliveries', async () => {
    const { deliveries, webhookId, taken, mend, reach } = await outage(3, WAITS);
    mend();
    const { id, count } = await post('/replays', { filter: { ids: deliveries.map(({ id }) => id) } });
    await reach({ pending: 0 });
    expect([count, taken.sort()]).toEqual([3, eventIds(deliveries)]);
    expect((await get(`/deliveries?webhookId=${webhookId}`)).data).toHaveLength(3);
    expect(await get(`/replays/${id}`)).toMatchObject({ status: 'done', queued: 3, delivered: 3 });
  });

  test('and one that gets through by itself meanwhile is not replayed', async () => {
    const { deliveries, path, taken, mend } = await outage(3, WAITS);
    mend();
    const { id } = await post('/replays', { filter: { ids: deliveries.map(({ id }) => id) }, ratePerSecond: 0.5 });
    await post(`${path}/retry`);
    await until('its end', async () => (await get(`/replays/${id}`)).status === 'done');
    await until('its last', async () => !(await get(path)).health.pending);
    expect(taken.sort()).toEqual(eventIds(deliveries));
  });
});

describe('replayOnRecovery', () => {
  test('probes with waiting mail without using up its schedule, and then retries all of it', async () => {
    const { ids, deliveries, change, taken, mend, reach, chains } = await outage(2, { retrySchedule: [3600] });
    await change({ replayOnRecovery: true });
    const { current } = await until('a probe', async () =>
      (await chains()).find(({ current }: any) => current.attemptCount === 2),
    );
    const { nextAttemptAt } = deliveries[ids.indexOf(current.emailId)];
    expect(current).toMatchObject({ status: 'pending', maxAttempts: 3, nextAttemptAt });
    mend();
    await reach({ pending: 0, failed: 0 });
    expect(taken.sort()).toEqual(eventIds(deliveries));
  });

  test('a probe that is under way is counted by Replay all, and its email is sent once', async () => {
    const { receiver, ids, webhookId, change, taken, mend, reach } = await outage(2);
    const answer = Promise.withResolvers<number>();
    receiver.handler = () => answer.promise;
    await change({ replayOnRecovery: true });
    await receiver.waitFor(3);
    mend();
    const { id, count } = await post('/replays', { filter: { webhookId, status: 'failed' } });
    expect(count).toBe(2);
    await reach({ failed: 0, pending: 1 });
    answer.resolve(200);
    await reach({ failed: 0, pending: 0 });
    expect(await get(`/replays/${id}`)).toMatchObject({ queued: 2, delivered: 2 });
    expect([taken.length, ...ids.map((one) => receiver.about(one).length)]).toEqual([1, 2, 2]);
  });

  test('covers earlier failures when it is switched on after the recovery', async () => {
    const { to, webhookId, change, taken, mend, reach } = await outage(2);
    mend();
    await settled(mailslot, await mailslot.send(to));
    const unseen = 'SELECT FROM webhook_state WHERE webhook_id = $1 AND unrecovered_since IS NOT NULL';
    await until('the recovery to pass', async () => !(await mailslot.sql(unseen, [webhookId])).length);
    await change({ replayOnRecovery: true });
    await reach({ pending: 0, failed: 0 });
    expect(taken).toHaveLength(3);
  });

  test('stops retrying an email that a working receiver cannot take', async () => {
    const { receiver, to, ids, deliveries, change } = await outage(1, WAITS);
    receiver.handler = ({ json }) => (json.data.email.id === ids[0] ? 500 : 200);
    await change({ replayOnRecovery: true });
    const row = async () => (await mailslot.sql('SELECT * FROM delivery WHERE id = $1', [deliveries[0].id]))[0];
    const unseen = 'SELECT FROM webhook_state WHERE webhook_id = $1 AND unrecovered_since IS NOT NULL';
    await until(
      'recoveries to leave it alone',
      async () => {
        await settled(mailslot, await mailslot.send(to));
        const { recovery_retries, scheduled_at, webhook_id } = await row();
        return recovery_retries === 3 && !scheduled_at && !(await mailslot.sql(unseen, [webhook_id])).length;
      },
      30,
    );
    expect(await row()).toMatchObject({ status: 'pending', next_attempt_at: new Date(deliveries[0].nextAttemptAt) });
  });
});

describe('after a change of format', () => {
  /** One email to three recipients of a webhook, each by a route of its own. */
  async function threeRecipients(settings: object) {
    const world = await outage(0, { ...WAITS, ...settings });
    const recipients = ['a', 'b', 'c'].map((name) => `${name}-${world.to}`);
    const actions = [{ type: 'webhook', webhookId: world.webhookId }];
    for (const recipient of recipients) await post('/routes', { name: recipient, recipient, actions });
    const id = await mailslot.send(recipients);
    const sent: string[][] = [];
    const accept = (passes: (to: string[]) => unknown = () => true) => {
      world.receiver.handler = ({ json }) => {
        const to = json.data?.email.envelope.to ?? [json.OriginalRecipient];
        return passes(to) ? (sent.push(to), 200) : 503;
      };
    };
    const retryAs = (format: string) => world.change({ format, ...WAITS }).then(() => post(`${world.path}/retry`));
    async function expectExactHistory() {
      const { data } = await get(`/deliveries?emailId=${id}`);
      const all = await Promise.all(data.map((delivery: any) => get(`/deliveries/${delivery.id}`)));
      for (const delivery of all)
        for (const { number } of delivery.attempts)
          expect((await mailslot.request('GET', `/v1/deliveries/${delivery.id}/attempts/${number}/body`)).status).toBe(
            200,
          );
      const bodies = all.flatMap(({ attempts }) => attempts.map(({ request }: any) => request.body));
      expect(bodies.sort()).toEqual(
        world.receiver
          .about(id)
          .map(({ body }) => String(body))
          .sort(),
      );
    }
    return { ...world, recipients, id, sent, accept, retryAs, expectExactHistory };
  }

  test('waiting mail is split, each recipient under its own route', async () => {
    const world = await threeRecipients({});
    await world.reach({ retrying: 1 });
    world.accept();
    await world.retryAs('postmark');
    await world.reach({ pending: 0 });
    expect(world.sent.sort()).toEqual(world.recipients.map((to) => [to]));
    for (const { current } of await world.chains()) expect([current.route.name]).toEqual(current.recipients);
    await world.expectExactHistory();
  });

  test('waiting mail is merged, without the recipient that has it already', async () => {
    const world = await threeRecipients({ format: 'postmark' });
    const [a, b, c] = world.recipients;
    await world.reach({ retrying: 3 });
    world.accept(([to]) => to === b);
    await world.retryAs('postmark');
    await world.reach({ pending: 2, retrying: 2 });
    world.accept();
    await world.retryAs('mailland');
    await world.reach({ pending: 0 });
    expect(world.sent).toEqual([[b], [a, c]]);
    const { data } = world.receiver.requests.at(-1)!.json;
    expect([data.idempotency_key, data.matched_route.name]).toEqual([`${world.id}_${data.matched_route.id}`, a]);
    await world.expectExactHistory();
  });

  test('there and back again, it is the event that it was', async () => {
    const world = await threeRecipients({});
    await world.reach({ retrying: 1 });
    await world.retryAs('postmark');
    await world.reach({ retrying: 3 });
    world.accept();
    await world.retryAs('mailland');
    await world.reach({ pending: 0 });
    expect(world.sent).toEqual([world.recipients]);
    expect(world.receiver.requests.at(-1)!.json.event_id).toBe(world.receiver.requests[0]!.json.event_id);
    await world.expectExactHistory();
  });

  test('a request that is under way is not repeated by those that wait in memory', async () => {
    const world = await threeRecipients({ format: 'postmark', maxInFlight: 1, paused: true });
    await world.reach({ pending: 3 });
    const answer = Promise.withResolvers<number>();
    world.receiver.handler = () => answer.promise;
    await world.change({ paused: false });
    const { json } = await world.receiver.first(world.id);
    world.accept();
    await world.change({ format: 'mailland', maxInFlight: 5 });
    await world.receiver.waitFor(2);
    answer.resolve(200);
    await world.reach({ pending: 0 });
    expect(world.sent).toEqual([world.recipients.filter((to) => to !== json.OriginalRecipient)]);
  });

  test('a replay reaches every recipient, and one success hides no failure', async () => {
    const world = await threeRecipients({ retrySchedule: [] });
    const [a, b, c] = world.recipients;
    await world.reach({ failed: 1 });
    await world.change({ format: 'postmark' });
    const replayAll = () => post('/replays', { filter: { webhookId: world.webhookId, status: 'failed' } });
    world.accept(([to]) => to !== b);
    await replayAll();
    await until('the first', () => world.sent.length);
    await world.reach({ pending: 0, failed: 1 });
    world.accept();
    await replayAll();
    await world.reach({ pending: 0, failed: 0 });
    expect(world.sent.sort()).toEqual([[a], [b], [c]]);
    await world.expectExactHistory();
  });
});

describe('a recipient that no route matched', () => {
  async function partlyUnrouted(settings: object) {
    const world = await outage(0, settings);
    world.mend();
    const left = `left-${world.to}`;
    const actions = [{ type: 'webhook', webhookId: world.webhookId }];
    const route = await post('/routes', { name: left, recipient: left, actions, enabled: false });
    const id = await mailslot.send([world.to, left]);
    await settled(mailslot, id);
    return { ...world, id, left, route };
  }

  test('reaches a postmark webhook by a reroute, once', async () => {
    const { receiver, id, to, left, route, reach } = await partlyUnrouted({ format: 'postmark' });
    await mailslot.api('PATCH', `/v1/routes/${route.id}`, { enabled: true });
    expect((await post(`/emails/${id}/reroute`)).deliveryIds).toHaveLength(1);
    expect((await post(`/emails/${id}/reroute`)).deliveryIds).toEqual([]);
    await reach({ pending: 0 });
    expect(receiver.requests.map(({ json }) => json.OriginalRecipient)).toEqual([to, left]);
  });

  test('stays listed when a person sends the email to another webhook', async () => {
    const { receiver, id, left } = await partlyUnrouted({});
    const other = await post('/webhooks', { url: receiver.url });
    await post(`/emails/${id}/replay-webhook`, { webhookId: other.id });
    expect((await get(`/emails?status=unrouted&ids=${id}`)).data).toMatchObject([{ unroutedRecipients: [left] }]);
  });
});

test('stored header values stay with their server', async () => {
  const { receiver, path, change } = await outage(0, { headers: { 'X-Token': 'for-the-first' } });
  const other = await startReceiver();
  await change({ url: `${receiver.url}/moved` });
  await post(`${path}/test`);
  expect(receiver.requests[0]!.headers['x-token']).toBe('for-the-first');

  const kept = await mailslot.request('PATCH', `/v1${path}`, { url: other.url, headers: { 'X-Token': null } });
  expect([kept.status, (await kept.json()).error.details[0].field]).toEqual([422, 'headers.X-Token']);
  expect((await change({ url: other.url })).headerNames).toEqual([]);
  await post(`${path}/test`);
  expect(other.requests[0]!.headers).not.toHaveProperty('x-token');
});

test('a test that succeeds ends an outage, and one that fails starts none', async () => {
  const { receiver, path, deliveries, mend } = await outage(1);
  const afterTest = async () => (await post(`${path}/test`), (await get(path)).health);
  await post(`/deliveries/${deliveries[0].id}/dismiss`);
  expect((await afterTest()).status).toBe('failing');
  mend();
  expect(await afterTest()).toMatchObject({ status: 'healthy', cause: null, lastSuccessAt: null });
  receiver.handler = () => 500;
  expect((await afterTest()).status).toBe('healthy');
});

test('an alert that does not arrive is on record, until the URL takes one or is replaced', async () => {
  const chat = await startReceiver(() => 404);
  const setUrl = (alertUrl: string | null) => mailslot.api('PATCH', '/v1/settings', { alertUrl });
  expect((await setUrl(chat.url)).lastAlert).toBeNull();
  await outage(3);
  const failed = await until('an alert', async () => (await get('/settings')).lastAlert, 30);
  expect(failed).toMatchObject({ succeeded: false, cause: { code: 'http_404' } });
  expect(await (await mailslot.request('GET', '/v1/metrics')).text()).toContain('mailslot_alerts_failing 1\n');
  chat.handler = () => 200;
  await post('/settings/test-alert');
  expect((await get('/settings')).lastAlert.succeeded).toBe(true);
  expect((await setUrl(null)).lastAlert).toBeNull();
});
