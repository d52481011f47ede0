import type { Actor } from '@/lib/contracts/roles';
import { db } from '@/lib/infra/db';
import { assertReachable } from '@/lib/infra/http/split-url';
import { encrypt } from '@/lib/infra/secrets';
import { recordAudit } from '@/lib/services/audit/record-audit';

export async function setAlertUrl(url: string | null, actor: Actor): Promise<void> {
  if (url) assertReachable('alertUrl', url);
  await db().$transaction(async (tx) => {
    await tx.installation.updateMany({ data: { alertUrl: url && encrypt(url) } });
    await recordAudit(
      tx,
      actor,
      'settings.updated',
      undefined,
      url ? `Set the alert URL, at ${new URL(url).host}.` : 'Removed the alert URL.',
    );
  });
}
