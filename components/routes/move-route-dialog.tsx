import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { toast } from 'sonner';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { FilterBox } from '@/components/ui/filter-box';
import { QueryState } from '@/components/ui/query-state';
import { Untrusted } from '@/components/ui/untrusted';
import { useSettled } from '@/components/ui/use-settled';
import { api } from '@/lib/client/api';
import type { Route } from '@/lib/contracts/routes';

const SHOWN = 7;

/** For a move too far for the arrows: the other route is found by its name or address. */
export function MoveRouteDialog({ route, onClose }: { route: Route; onClose: () => void }) {
  const [text, setText] = useState('');
  const input = { q: useSettled(text), order: 'priority', limit: SHOWN } as const;
  const query = useQuery(api.routes.list.queryOptions({ input, placeholderData: keepPreviousData }));
  const others = query.data?.data.filter(({ id }) => id !== route.id) ?? [];
  const move = useMutation(
    api.routes.move.mutationOptions({
      onSuccess() {
        toast.success('Route moved');
        onClose();
      },
    }),
  );

  const button = (position: 'before' | 'after', other: Route) => (
    <Button
      size="sm"
      className="capitalize"
      aria-label={`Move ${position} ${other.name}`}
      disabled={move.isPending}
      onClick={() => move.mutate({ id: route.id, position, routeId: other.id })}
    >
      {position}
    </Button>
  );

  return (
    <Dialog open onOpenChange={onClose} title={`Move “${route.name}”`} description="Put it next to another route.">
      <FilterBox label="Find a route" value={text} onChange={setText} className="sm:max-w-none" />
      <QueryState query={query}>
        {({ nextCursor }) => (
          <ul className="divide-y rounded-lg border">
            {others.map((other) => (
              <li key={other.id} className="flex items-center gap-2 px-3 py-2">
                <div className="min-w-0 flex-1">
                  <Untrusted className="block truncate font-medium">{other.name}</Untrusted>
                  <Untrusted className="block truncate text-xs text-muted">{other.recipient}</Untrusted>
                </div>
                {button('before', other)}
                {button('after', other)}
              </li>
            ))}
            {!others.length && <li className="px-3 py-6 text-center text-muted">No other route fits.</li>}
            {nextCursor && <li className="px-3 py-2 text-xs text-muted">There are more. Type to find one.</li>}
          </ul>
        )}
      </QueryState>
    </Dialog>
  );
}
