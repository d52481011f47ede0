import type { Paging } from '@/lib/contracts/fields';
import { db } from '@/lib/infra/db';
import { newestFirst, toPage } from '@/lib/services/paging';
import { toUser, withLink } from './user-rows';

export async function listUsers(query: Paging) {
  const rows = await db().user.findMany({ ...newestFirst(query), ...withLink });
  return toPage(rows.map(toUser), query);
}
