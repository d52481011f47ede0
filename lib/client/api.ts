import { createORPCClient } from '@orpc/client';
import type { ContractRouterClient } from '@orpc/contract';
import { OpenAPILink } from '@orpc/openapi-client/fetch';
import { createTanstackQueryUtils } from '@orpc/tanstack-query';
import { contract } from '@/lib/contracts';
import { ApiError, errorBody } from '@/lib/contracts/errors';
import { signInPath } from '@/lib/contracts/sign-in';

function leaveForSignIn() {
  const { pathname, search } = location;
  if (pathname !== '/sign-in') location.assign(signInPath(pathname + search));
}

const link = new OpenAPILink(contract, {
  url: () => `${location.origin}/v1`,
  // Another site cannot send this header without a preflight, which the API never grants.
  headers: { 'x-mailslot-csrf': '1' },
  customErrorResponseBodyDecoder: (body, response) => {
    if (response.status === 401) leaveForSignIn();
    const error = errorBody.safeParse(body).data?.error;
    throw error
      ? new ApiError(error.code, error.message, error.details)
      : new ApiError('unavailable', `Mailslot is not answering properly (HTTP ${response.status}).`);
  },
});

/** Plain calls: `await client.emails.get({ id })`. A refusal throws an ApiError. */
export const client: ContractRouterClient<typeof contract> = createORPCClient(link);

/** The same for TanStack Query: `useQuery(api.emails.get.queryOptions({ input: { id } }))`. */
export const api = createTanstackQueryUtils(client);
