import { db } from '@/lib/infra/db';

export const PRESENCE_INTERVAL_MS = 2000;

export async function announceWorker(id: string): Promise<void> {
  await db().$executeRaw`
    WITH gone AS (DELETE FROM worker WHERE seen_at < now() - interval '1 hour' AND id <> ${id})
    INSERT INTO worker (id, seen_at) VALUES (${id}, now()) ON CONFLICT (id) DO UPDATE SET seen_at = now()`;
}

export async function withdrawWorker(id: string): Promise<void> {
  await db().worker.deleteMany({ where: { id } });
}

export async function isWorkerRunning(): Promise<boolean> {
  const seen = await db().$queryRaw<
    unknown[]
  >`SELECT 1 FROM worker WHERE seen_at > now() - interval '8 seconds' LIMIT 1`;
  return seen.length > 0;
}
