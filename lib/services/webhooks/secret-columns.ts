import { invalidField } from '@/lib/contracts/errors';
import { isSameOrigin, isTestReceiver } from '@/lib/contracts/webhook-fields';
import type { WebhookChanges } from '@/lib/contracts/webhooks';
import type { Webhook as WebhookRow } from '@/lib/infra/db/generated/client';
import { assertReachable, splitCredentials } from '@/lib/infra/http/split-url';
import { encrypt } from '@/lib/infra/secrets';
import { openHeaders } from '@/lib/services/routes/endpoint';

type Columns = Pick<WebhookRow, 'url' | 'credentials' | 'headers' | 'headerNames'>;
type Given = Pick<WebhookChanges, 'url' | 'headers' | 'removeCredentials'>;

function urlColumns({ url: given, removeCredentials }: Given, stored?: Columns) {
  const { url, credentials } = splitCredentials(given ?? stored?.url ?? '');
  if (given && !isTestReceiver(url)) assertReachable('url', url);
  // The API shows a URL without its credentials, so sending that back must not drop them.
  const keep = stored && !removeCredentials;
  return { url, credentials: credentials ? encrypt(credentials) : keep ? stored.credentials : null };
}

function headerColumns({ headers: given }: Given, stored?: Columns) {
  if (!given) return { headers: stored?.headers ?? null, headerNames: stored?.headerNames ?? [] };
  const known = new Map(
    Object.entries(openHeaders(stored?.headers ?? null)).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const entries = Object.entries(given).map(([name, value]) => {
    const chosen = value ?? known.get(name.toLowerCase());
    if (chosen === undefined)
      throw invalidField(`headers.${name}`, 'Give a value: none is stored under this name for this server.');
    return [name, chosen];
  });
  return {
    headers: entries.length ? encrypt(JSON.stringify(Object.fromEntries(entries))) : null,
    headerNames: Object.keys(given),
  };
}

/** The URL, credentials and custom headers as they are stored, after a change. No stored secret goes to another server. */
export function secretColumns(given: Given, stored?: Columns): Columns {
  const kept = stored && isSameOrigin(stored.url, given.url ?? stored.url) ? stored : undefined;
  const columns = { ...urlColumns(given, kept), ...headerColumns(given, kept) };
  const clash = columns.credentials && columns.headerNames.find((name) => /^authorization$/i.test(name));
  if (clash) throw invalidField(`headers.${clash}`, 'The credentials in the URL already make this header.');
  return columns;
}
