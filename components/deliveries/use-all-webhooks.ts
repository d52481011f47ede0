import { useQuery } from '@tanstack/react-query';
import { client } from '@/lib/client/api';
import type { Webhook } from '@/lib/contracts/webhooks';

async function listAll(cursor?: string): Promise<Webhook[]> {
  const { data, nextCursor } = await client.webhooks.list({ limit: 200, cursor });
  return nextCursor ? [...data, ...(await listAll(nextCursor))] : data;
}

/** By name, for choosing one and for naming one. */
export const useAllWebhooks = (refetchInterval?: number) =>
  useQuery({
    queryKey: ['webhooks by name'],
    queryFn: async () => (await listAll()).sort((a, b) => a.name.localeCompare(b.name)),
    staleTime: refetchInterval ? 0 : 30_000,
    refetchInterval,
  });
