import { PrismaPg } from '@prisma/adapter-pg';
import { closeBatchPool } from './batch-sql';
import { Prisma, PrismaClient } from './generated/client';
import { ownSchema } from './own-schema';
import { createPool } from './pool';
import { singleton } from '@/lib/infra/singleton';

export { Prisma };
export type Transaction = Prisma.TransactionClient;

/** Prisma names the schema in every statement, and only the server can say which it is. It retries a failed `connect`. */
function adapter() {
  const pool = createPool(10);
  const inSchema = (schema?: string) => new PrismaPg(pool, { schema, disposeExternalPool: true });
  return Object.assign(inSchema(), { connect: async () => inSchema(await ownSchema(pool)).connect() });
}

export const db = singleton(
  'db',
  () =>
    new PrismaClient({
      adapter: adapter(),
      transactionOptions: { maxWait: 10_000, timeout: 60_000 },
    }),
);

export async function closeDatabase(): Promise<void> {
  await Promise.all([db.take()?.$disconnect(), closeBatchPool()]);
}
