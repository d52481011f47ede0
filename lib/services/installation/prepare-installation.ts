import { config } from '@/lib/infra/config';
import { db } from '@/lib/infra/db';
import { newId } from '@/lib/infra/ids';
import { migrateQueue } from '@/lib/infra/queue';
import { decrypt, encrypt } from '@/lib/infra/secrets';

/** Runs after the migrations in every role. It throws, with a line for the operator, when this process must not start. */
export async function prepareInstallation(): Promise<void> {
  await migrateQueue();
  await db().installation.createMany({
    data: { secretCheck: encrypt('mailslot'), storeId: newId() },
    skipDuplicates: true,
  });
  const { secretCheck } = await db().installation.findFirstOrThrow();
  try {
    decrypt(secretCheck);
  } catch {
    const generated = config().privateDatabase ? `, or restore the generated one in ${config().dataDir}` : '';
    throw new Error(
      `MAILSLOT_SECRET is not the one that this database was set up with. Give the original${generated}.`,
    );
  }
}
