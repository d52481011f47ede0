import type { ApiKey, NewApiKey } from '@/lib/contracts/team';
import { newId } from '@/lib/infra/ids';
import { recordAudit } from '@/lib/services/audit/record-audit';
import { keyOnRecord, toApiKey } from './api-key-rows';
import { hashToken, newToken } from './tokens';
import { authorId, changeTeam, type Author } from './user-rows';

export function createApiKey({ name, role }: NewApiKey, author: Author): Promise<ApiKey & { key: string }> {
  // The prefix lets people and secret scanners tell what it is.
  const key = `msk_${newToken()}`;
  return changeTeam(async (tx) => {
    const creator = { createdBy: author.name, creatorId: await authorId(tx, author) };
    const row = await tx.apiKey.create({
      data: { id: newId(), name, role, keyHash: hashToken(key), hint: key.slice(-4), ...creator },
    });
    await recordAudit(tx, author, 'api_key.created', row.id, `Created the ${role} ${keyOnRecord(row)}.`);
    return { ...toApiKey(row), key };
  });
}
