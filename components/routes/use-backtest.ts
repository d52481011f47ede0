import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query';
import { useSettled } from '@/components/ui/use-settled';
import { api } from '@/lib/client/api';
import { ApiError } from '@/lib/contracts/errors';
import { routeValues, type RouteValues } from './route-values';

const draftValues = routeValues.pick({ recipient: true, conditions: true });

/** Tries a draft on recent mail, once typing rests. */
export function useBacktest({ recipient, conditions }: Pick<RouteValues, 'recipient' | 'conditions'>) {
  const route = draftValues.safeParse(JSON.parse(useSettled(JSON.stringify({ recipient, conditions })))).data;
  const query = useQuery(
    api.routes.backtest.queryOptions({
      input: route ? { route } : skipToken,
      placeholderData: keepPreviousData,
      refetchOnWindowFocus: false,
    }),
  );
  // Only the server can tell whether a regular expression is usable.
  const problems = (query.error instanceof ApiError && query.error.details) || [];
  return {
    query,
    canRun: Boolean(route) && !problems.length,
    problemAt: (field: string) => problems.find((problem) => problem.field === `route.${field}`)?.message,
  };
}
export type Backtest = ReturnType<typeof useBacktest>;
