import { useQuery, useQueryClient, type QueryKey } from '@tanstack/react-query';

interface Page<Row> {
  data: Row[];
  nextCursor: string | null;
}

/** The rows on screen, and the page as it would be if it were opened now. */
type StillPage<Row> = Page<Row> & { latest: Page<Row> };

type List<Row> = (only: { ids?: string[] }) => Promise<Page<Row>>;

const caughtUp = <Row>(latest: Page<Row>) => ({ ...latest, latest });

async function refresh<Row extends { id: string }>(list: List<Row>, shown?: Page<Row>): Promise<StillPage<Row>> {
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
export function useStillList<Row extends { id: string }>(queryKey: QueryKey, list: List<Row>) {
  const queryClient = useQueryClient();
  const query = useQuery({
    queryKey,
    queryFn: () => refresh(list, queryClient.getQueryData<StillPage<Row>>(queryKey)),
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
