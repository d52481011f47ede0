import { createORPCClient } from '@orpc/client';
import type { ContractRouterClient } from '@orpc/contract';
import { OpenAPILink } from '@orpc/openapi-client/fetch';
import { contract } from '@/lib/contracts';
import { errorBody } from '@/lib/contracts/errors';

export type Api = ContractRouterClient<typeof contract>;

export function apiClient(url: string, headers: Record<string, string>): Api {
  const link = new OpenAPILink(contract, {
    url: `${url}/v1`,
    headers,
    customErrorResponseBodyDecoder: (body, { status }) => {
      throw new Error(
        `The API answered ${status}: ${errorBody.safeParse(body).data?.error.message ?? 'no reason given'}`,
      );
    },
  });
  return createORPCClient(link);
}
