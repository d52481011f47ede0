import { useQuery, useQueryClient, type QueryKey } from '@tanstack/react-query';

interface Page<Row> {
  data: Row[];
  nextCursor: string | null;
}

/** The rows on screen, and the page as it would be if it were opened now. */
type StillPage<Row, Listed> = Page<Row> & { latest: Listed };

type List<Row, Listed> = (only: { ids?: string[] }) => Promise<Listed & Page<Row>>;

const caughtUp = <Listed extends object>(latest: Listed) => ({ ...latest, latest });

async function refresh<Row extends { id: string }, Listed extends Page<Row>>(
  list: List<Row, Listed>,
  shown?: Page<Row>,
): Promise<StillPage<Row, Listed>> {
  const latest = await list({});
  if (!shown?.data.length) return caughtUp(latest);
  const ids = shown.data.map(({ id }) => id);
  const onLatest = latest.data.filter(({ id }) => ids.includes(id));
  const kept = onLatest.length === ids.length ? onLatest : (await list({ ids })).data;
  return kept.length ? { data: kept, nextCursor: shown.nextCursor, latest } : caughtUp(latest);
}

/**
 * A live page of a list whose rows do not jump. They are kept up to date, and leave when they no longer match,
 * but new ones are only counted until `arrivals.show`.
 */
export function useStillList<Row extends { id: string }, Listed extends Page<Row>>(
  queryKey: QueryKey,
  list: List<Row, Listed>,
) {
  const queryClient = useQueryClient();
  const query = useQuery({
    queryKey,
    queryFn: () => refresh(list, queryClient.getQueryData<Page<Row>>(queryKey)),
    refetchInterval: 2500,
    // Long enough to open a row and come back to the same place.
    gcTime: 60_000,
  });
  const { data: rows = [], nextCursor, latest } = query.data ?? {};
  // Ids sort by time, and those from the cursor down belong to the next page.
  const arrived = latest?.data.filter(({ id }) => id > (nextCursor ?? '') && !rows.some((row) => row.id === id)) ?? [];
  return {
    query,
    rows,
    arrivals: {
      count: arrived.length,
      orMore: Boolean(latest?.nextCursor) && arrived.length === latest?.data.length,
      show() {
        void queryClient.cancelQueries({ queryKey, exact: true });
        if (latest) queryClient.setQueryData(queryKey, caughtUp(latest));
      },
    },
  };
}
export type Arrivals = ReturnType<typeof useStillList>['arrivals'];
