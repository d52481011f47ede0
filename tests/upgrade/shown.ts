// What an installation shows through its API, in a form that two releases can be compared by.
import { hash } from 'node:crypto';
import type { Mailslot } from '@/tests/support';
import { SEARCHES } from './mail';

export async function hashOfDownload(download: Promise<Response>): Promise<string> {
  const response = await download;
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}.`);
  return hash('sha256', await response.bytes());
}

const list = async (mailslot: Mailslot, path: string): Promise<any[]> => (await mailslot.api('GET', path)).data;

/** With their attempts. */
export async function deliveriesOf(mailslot: Mailslot, emailId: string): Promise<any[]> {
  const deliveries = await list(mailslot, `/v1/deliveries?emailId=${emailId}`);
  return Promise.all(deliveries.map(({ id }) => mailslot.api('GET', `/v1/deliveries/${id}`)));
}

export async function showEmail(mailslot: Mailslot, id: string) {
  const path = `/v1/emails/${id}`;
  const email = await mailslot.api('GET', path);
  const download = (part: string) => hashOfDownload(mailslot.request('GET', `${path}/${part}`));
  return {
    email,
    raw: await download('raw'),
    attachments: await Promise.all(email.attachments.map((file: any) => download(`attachments/${file.id}`))),
    content: await mailslot.api('GET', `${path}/content`),
    preview: (await mailslot.request('GET', `${path}/html`)).status,
    timeline: await list(mailslot, `${path}/timeline`),
    deliveries: await deliveriesOf(mailslot, id),
    thread: (await list(mailslot, `/v1/emails?threadId=${email.threadId}`)).map(({ id }) => id),
  };
}

/** The lists, without what changes as soon as a worker runs. */
export async function showLists(mailslot: Mailslot, emailIds: string[]) {
  const search = (words: string) => list(mailslot, `/v1/emails?q=${encodeURIComponent(words)}`);
  return {
    emails: await list(mailslot, `/v1/emails?limit=100&ids=${emailIds.join(',')}`),
    searches: Object.fromEntries(await Promise.all(SEARCHES.map(async (words) => [words, await search(words)]))),
    webhooks: (await list(mailslot, '/v1/webhooks')).map(({ health, ...settings }) => settings),
    routes: await list(mailslot, '/v1/routes'),
    users: await list(mailslot, '/v1/users'),
    audit: await list(mailslot, '/v1/audit?limit=100'),
  };
}
