import { config } from '@/lib/infra/config';
import { db } from '@/lib/infra/db';
import { newId } from '@/lib/infra/ids';
import { migrateQueue } from '@/lib/infra/queue';
import { refuseCluster } from '@/lib/infra/redis';
import { decrypt, encrypt } from '@/lib/infra/secrets';
import { pairStore } from '@/lib/services/store/pair-store';

export function opensWithOurSecret(secretCheck: string): boolean {
  try {
    decrypt(secretCheck);
    return true;
  } catch {
    return false;
  }
}

/** Throws, with a line for the operator, unless the secret and the store are those that the database belongs with. */
export async function checkInstallation(): Promise<void> {
  const { secretCheck } = await db().installation.findFirstOrThrow();
  if (!opensWithOurSecret(secretCheck)) {
    const generated = config().privateDatabase ? `, or restore the generated one in ${config().dataDir}` : '';
    throw new Error(
      `MAILSLOT_SECRET is not the one that this database was set up with. Give the original${generated}.`,
    );
  }
  await pairStore();
}

/** Runs after the migrations in every role. It throws when this process must not start. */
export async function prepareInstallation(): Promise<void> {
  const { redisUrl } = config();
  if (redisUrl) await refuseCluster(redisUrl);
  await migrateQueue();
  await db().installation.createMany({
    data: { secretCheck: encrypt('mailslot'), storeId: newId() },
    skipDuplicates: true,
  });
  await checkInstallation();
}
