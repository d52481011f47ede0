import type { ApiKey } from '@/lib/contracts/team';
import type { Transaction } from '@/lib/infra/db';
import { recordAudit } from '@/lib/services/audit/record-audit';
import { findApiKey, keyOnRecord } from './api-key-rows';
import { changeTeam, type Author } from './user-rows';

export async function deleteApiKey(tx: Transaction, key: Pick<ApiKey, 'id' | 'name'>, author: Author): Promise<void> {
  await tx.apiKey.delete({ where: { id: key.id } });
  await recordAudit(tx, author, 'api_key.deleted', key.id, `Revoked the ${keyOnRecord(key)}.`);
}

export const revokeApiKey = (id: string, author: Author) =>
  changeTeam(async (tx) => deleteApiKey(tx, await findApiKey(tx, id), author));
