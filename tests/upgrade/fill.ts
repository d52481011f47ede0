import { succeeds } from '@/tests/integration/operations/support';
import { hang, isAlive, message, startReceiver, until, type Mailslot } from '@/tests/support';
import { launchMailslot } from '@/tests/support/command';
import { addMember, visitor } from '@/tests/support/team';
import { MAIL, toCrowd, withLargeFile } from './mail';
import { deliveriesOf, showEmail, showLists } from './shown';

export type Filled = Awaited<ReturnType<typeof fill>>;

/** Those that every release has. */
const FORMATS = 'mailland mailofly postmark postmark-raw sendgrid sendgrid-raw mailgun mailgun-raw raw'.split(' ');

const reaches = (mailslot: Mailslot, id: string, status: string) =>
  until(`${id} to be ${status}`, async () => (await mailslot.api('GET', `/v1/emails/${id}`)).status === status, 120);

/** Mail that every format has delivered, and that nothing will change any more. */
async function deliverMail(mailslot: Mailslot) {
  const receiver = await startReceiver();
  const actions = [];
  for (const format of FORMATS) {
    const { id } = await mailslot.api('POST', '/v1/webhooks', { url: receiver.url, format, includeBody: true });
    actions.push({ type: 'webhook', webhookId: id });
  }
  await mailslot.api('POST', '/v1/routes', { name: 'Every format', recipient: 'all@example.com', actions });

  const ids: Record<string, string> = {};
  for (const [name, raw] of Object.entries(MAIL)) ids[name] = await mailslot.send('all@example.com', raw);
  const crowdId = await mailslot.send('all@example.com', toCrowd());
  for (const id of [...Object.values(ids), crowdId]) await reaches(mailslot, id, 'delivered');
  return { receiver, ids, crowdId };
}

/** Deliveries in each unfinished state, to webhooks that have every kind of secret. */
async function leaveDeliveries(mailslot: Mailslot) {
  const receiver = await startReceiver((request, response) =>
    /held/.test(request.path) ? hang(request, response) : 500,
  );

  async function leave(name: string, settings: object, raw = withLargeFile(name)) {
    const url = `http://app:pass%20word@127.0.0.1:${receiver.port}/${name}`;
    const headers = { 'X-Tenant': `tenant of ${name}` };
    const { webhook } = await mailslot.connect(`${name}@example.com`, {
      url,
      headers,
      timeoutSeconds: 300,
      ...settings,
    });
    const rotated = await mailslot.api('POST', `/v1/webhooks/${webhook.id}/rotate-secret`, {});
    const emailId = await mailslot.send(`${name}@example.com`, raw);
    const { id: deliveryId, eventId } = await until(name, async () => (await deliveriesOf(mailslot, emailId))[0]);
    return { name, webhookId: webhook.id, secrets: [webhook.secret, rotated.secret], emailId, deliveryId, eventId };
  }

  const left = {
    paused: await leave('paused', { paused: true }),
    crowd: await leave('crowd', { paused: true }, toCrowd()),
    retrying: await leave('retrying', { retrySchedule: [3600] }),
    failed: await leave('failed', { retrySchedule: [] }),
    held: await leave('held', {}),
    doubted: await leave('held-in-doubt', {}),
  };
  await reaches(mailslot, left.failed.emailId, 'failed');
  await until('a first attempt', async () => (await deliveriesOf(mailslot, left.retrying.emailId))[0].attemptCount);
  await Promise.all([left.held, left.doubted].map(({ emailId }) => receiver.first(emailId)));
  return { receiver, ...left };
}

async function addTeam(mailslot: Mailslot) {
  const alerts = await startReceiver();
  await mailslot.api('PATCH', '/v1/settings', { alertUrl: `${alerts.url}/secret-path` });
  const member = await addMember(mailslot, 'admin');
  const browser = visitor(mailslot.url);
  await browser.signIn(member);
  const { key } = await mailslot.api('POST', '/v1/api-keys', { name: 'Reports', role: 'viewer' });
  return { alerts, member, browser, key };
}

/**
 * Fills an installation that runs the release in `checkout`, notes what it shows, and takes a backup. It is then
 * killed, so that its data folder is as a power cut leaves it.
 */
export async function fill(mailslot: Mailslot, checkout: string, backup: string) {
  const delivered = await deliverMail(mailslot);
  const emails: Record<string, Awaited<ReturnType<typeof showEmail>>> = {};
  for (const [name, id] of Object.entries(delivered.ids)) emails[name] = await showEmail(mailslot, id);
  const crowd = await showEmail(mailslot, delivered.crowdId);
  const team = await addTeam(mailslot);
  const unfinished = await leaveDeliveries(mailslot);

  // A suspended supervisor starts no new worker, and the API stays.
  const { supervisor, worker } = mailslot.pids();
  process.kill(supervisor, 'SIGSTOP');
  try {
    process.kill(worker, 'SIGKILL');
    await until('the worker to end', () => !isAlive(worker));
    const unprocessed: string[] = [];
    for (const raw of [message(), withLargeFile('Unprocessed')])
      unprocessed.push((await mailslot.api('POST', '/v1/emails?to=all@example.com', raw)).id);
    // The hour until the retry passes.
    await mailslot.sql('UPDATE delivery SET next_attempt_at = now() WHERE id = $1', [unfinished.retrying.deliveryId]);
    // In storage format 1, this is how another worker marks a lease that it found expired.
    await mailslot.sql("UPDATE webhook_state SET leased_by = leased_by || '?' WHERE webhook_id = $1", [
      unfinished.doubted.webhookId,
    ]);

    const lists = await showLists(mailslot, Object.values(delivered.ids));
    await succeeds(launchMailslot(['backup', backup], mailslot.settings, 'pipe', checkout));
    const received = delivered.receiver.requests.splice(0);
    return { receiver: delivered.receiver, received, emails, crowd, lists, team, unfinished, unprocessed };
  } finally {
    await mailslot.supervisor().stop('SIGKILL');
  }
}
