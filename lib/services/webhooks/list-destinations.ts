import { db } from '@/lib/infra/db';
import { decrypt } from '@/lib/infra/secrets';

/** The origins that alerts and running webhooks are sent to. An origin holds no path and no credentials. */
export async function listDestinations(): Promise<string[]> {
  const { alertUrl } = await db().installation.findFirstOrThrow();
  const webhooks = await db().webhook.findMany({ where: { deletedAt: null, paused: false }, select: { url: true } });
  const urls = [...(alertUrl ? [decrypt(alertUrl)] : []), ...webhooks.map(({ url }) => url)];
  return [...new Set(urls.filter((url) => /^https?:/i.test(url)).map((url) => new URL(url).origin))];
}
