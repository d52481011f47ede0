import type { Actor } from '@/lib/contracts/roles';
import { db, Prisma } from '@/lib/infra/db';
import { assertReachable } from '@/lib/infra/http/split-url';
import { encrypt } from '@/lib/infra/secrets';
import { recordAudit } from '@/lib/services/audit/record-audit';

export async function setAlertUrl(url: string | null, actor: Actor): Promise<void> {
  if (url) assertReachable('alertUrl', url);
  await db().$transaction(async (tx) => {
    await tx.installation.updateMany({ data: { alertUrl: url && encrypt(url), lastAlert: Prisma.DbNull } });
    // Those that the old URL did not take need not wait any longer.
    await tx.alert.updateMany({ data: { dueAt: new Date() } });
    await recordAudit(
      tx,
      actor,
      'settings.updated',
      undefined,
      url ? `Set the alert URL, at ${new URL(url).host}.` : 'Removed the alert URL.',
    );
  });
}
