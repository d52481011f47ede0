import type { ApiKey, ApiKeyChanges } from '@/lib/contracts/team';
import { recordAudit } from '@/lib/services/audit/record-audit';
import { findApiKey, keyOnRecord, toApiKey } from './api-key-rows';
import { changeTeam, type Author } from './user-rows';

export function renameApiKey({ id, name }: ApiKeyChanges, author: Author): Promise<ApiKey> {
  return changeTeam(async (tx) => {
    const before = await findApiKey(tx, id);
    await recordAudit(tx, author, 'api_key.updated', id, `Renamed the ${keyOnRecord(before)} to "${name}".`);
    return toApiKey(await tx.apiKey.update({ where: { id }, data: { name } }));
  });
}
