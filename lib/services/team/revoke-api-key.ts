import { recordAudit } from '@/lib/services/audit/record-audit';
import { findApiKey, keyOnRecord } from './api-key-rows';
import { changeTeam, type Author } from './user-rows';

export function revokeApiKey(id: string, author: Author): Promise<void> {
  return changeTeam(async (tx) => {
    const row = await findApiKey(tx, id);
    await tx.apiKey.delete({ where: { id } });
    await recordAudit(tx, author, 'api_key.deleted', id, `Revoked the ${keyOnRecord(row)}.`);
  });
}
