import type { Mailslot } from './mailslot';
import { message } from './message';
import { openSmtp } from './smtp';

/** Sends `count` emails over several connections, and gives the ids of those that got a 250. A connection that breaks ends its share. */
export async function sendMany(
  mailslot: Pick<Mailslot, 'smtpPort'>,
  to: string,
  count: number,
  ids: string[] = [],
): Promise<string[]> {
  let started = 0;
  async function sender() {
    const smtp = await openSmtp(mailslot.smtpPort);
    while (started++ < count) {
      const id = /Queued as (\w+)/.exec((await smtp.send('sender@example.org', to, message({ to }))).text)?.[1];
      if (id) ids.push(id);
    }
    smtp.close();
  }
  await Promise.allSettled(Array.from({ length: Math.min(count, 20) }, sender));
  return ids;
}
