import { PrismaPg } from '@prisma/adapter-pg';
import { closeBatchPool } from './batch-sql';
import { Prisma, PrismaClient } from './generated/client';
import { createPool } from './pool';
import { singleton } from '@/lib/infra/singleton';

export { Prisma };
export type Transaction = Prisma.TransactionClient;

export const db = singleton(
  'db',
  () =>
    new PrismaClient({
      adapter: new PrismaPg(createPool(10), { disposeExternalPool: true }),
      transactionOptions: { maxWait: 10_000, timeout: 60_000 },
    }),
);

export async function closeDatabase(): Promise<void> {
  await Promise.all([db.take()?.$disconnect(), closeBatchPool()]);
}
