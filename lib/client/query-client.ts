import { MutationCache, QueryClient } from '@tanstack/react-query';
import { ApiError, errorStatus } from '@/lib/contracts/errors';
import { errorMessage } from './errors';

const isRefusal = (error: unknown) => error instanceof ApiError && errorStatus[error.code] < 500;

/**
 * Every mutation that succeeds refreshes what is on screen, so no screen lists what it has made stale.
 * One that fails is reported, unless it has an `onError` of its own.
 */
export function createQueryClient(report: (message: string) => void) {
  const queryClient: QueryClient = new QueryClient({
    defaultOptions: {
      // The server may be on this machine, so the browser's "offline" says nothing about it.
      queries: { networkMode: 'always', retry: (failures, error) => failures < 1 && !isRefusal(error) },
      mutations: { networkMode: 'always' },
    },
    mutationCache: new MutationCache({
      onSuccess: () => void queryClient.invalidateQueries(),
      onError: (error, _variables, _result, mutation) => {
        if (!mutation.options.onError) report(errorMessage(error));
      },
    }),
  });
  return queryClient;
}
