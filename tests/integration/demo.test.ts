import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { freePort, startReceiver } from '@/tests/support';
import { launchMailslot } from '@/tests/support/command';
import { removeFolder, temporaryFolder } from '@/tests/support/processes';

test("the demo fills an instance of its own, leaves the user's alone, and is gone afterwards", async () => {
  const usersFolder = temporaryFolder();
  const squatter = await startReceiver();
  const demo = launchMailslot(['demo'], {
    PORT: squatter.port,
    MAILSLOT_SMTP_PORT: await freePort(),
    MAILSLOT_DATA_DIR: usersFolder,
    MAILSLOT_STORE: path.join(usersFolder, 'store'),
    DATABASE_URL: `postgresql://127.0.0.1:${await freePort()}/real`,
  });
  onTestFinished(async () => {
    await Promise.all([demo.stop(), squatter.stop()]);
    removeFolder(usersFolder);
  });
  await demo.printed(/Ctrl-C stops it/, 600);
  const printed = (label: string) => new RegExp(`${label}\\s+(\\S+)`).exec(demo.output())![1]!;

  const welcome = await fetch(printed('signs you in:'), { redirect: 'manual' });
  const cookie = welcome.headers.getSetCookie().map((line) => line.split(';')[0]);
  const headers = { cookie: cookie.join('; '), 'x-mailslot-csrf': '1' };
  const get = async (path: string) =>
    (await fetch(`${welcome.headers.get('location')}/v1/${path}`, { headers })).json();
  const list = async (name: string): Promise<any[]> => (await get(`${name}?limit=200`)).data;
  const kindsOf = (items: any[], pick: (item: any) => string) => [...new Set(items.map(pick))].sort().join(' ');

  const emails = await list('emails');
  expect(kindsOf(emails, (email) => email.status)).toMatch(/^delivered failed pending (processing )?stored unrouted$/);
  expect(kindsOf(emails, (email) => email.kind ?? 'person')).toBe('auto_reply automated bounce list person');
  const signed = await get(`emails/${emails.find((email) => email.subject?.startsWith('The print')).id}`);
  expect(signed.authentication).toMatchObject({ spf: { result: 'pass' }, dkim: { result: 'pass' } });
  expect(emails.filter((email) => email.isSpam)).toHaveLength(2);
  expect(kindsOf(await list('webhooks'), (webhook) => webhook.health.status)).toBe('failing healthy paused');
  expect(kindsOf(await list('refusals'), (refusal) => refusal.reason)).toBe('no_route rejected');
  expect(kindsOf(await list('domains'), (domain) => domain.status)).toBe('elsewhere missing verified');
  expect((await list('deliveries')).filter((delivery) => delivery.replayOf)).toMatchObject([{ status: 'delivered' }]);

  expect(await demo.stop('SIGINT')).toBe(0);
  expect(fs.existsSync(printed('  Data'))).toBe(false);
  expect(fs.readdirSync(usersFolder)).toEqual([]);
}, 660_000);
