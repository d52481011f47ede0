import type { Paging } from '@/lib/contracts/fields';
import { db } from '@/lib/infra/db';
import { newestFirst, toPage } from '@/lib/services/paging';
import { toApiKey } from './api-key-rows';

export async function listApiKeys(query: Paging) {
  const rows = await db().apiKey.findMany(newestFirst(query));
  return toPage(rows.map(toApiKey), query);
}
