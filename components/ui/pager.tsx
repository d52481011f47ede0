'use client';

import { ChevronLeft, ChevronRight } from 'lucide-react';
import { parseAsArrayOf, parseAsString, useQueryState } from 'nuqs';
import { Button } from './button';

const trailParser = parseAsArrayOf(parseAsString).withDefault([]).withOptions({ history: 'push', scroll: true });

/** Keeps the cursors that led to this page in the URL. Pass `cursor` to the query, and `reset` when a filter changes. */
export function usePaging() {
  const [trail, setTrail] = useQueryState('pages', trailParser);
  return {
    cursor: trail.at(-1),
    page: trail.length + 1,
    next: (cursor: string) => void setTrail([...trail, cursor]),
    previous: () => void setTrail(trail.slice(0, -1)),
    reset: () => void setTrail(null, { history: 'replace', scroll: false }),
  };
}
export type Paging = ReturnType<typeof usePaging>;

export function Pager({ paging, nextCursor }: { paging: Paging; nextCursor: string | null | undefined }) {
  if (paging.page === 1 && !nextCursor) return null;
  return (
    <nav aria-label="Pages" className="flex items-center gap-2 border-t px-4 py-2.5">
      <span className="mr-auto text-xs text-muted">Page {paging.page}</span>
      <Button size="sm" disabled={paging.page === 1} onClick={paging.previous}>
        <ChevronLeft /> Previous
      </Button>
      <Button size="sm" disabled={!nextCursor} onClick={() => nextCursor && paging.next(nextCursor)}>
        Next <ChevronRight />
      </Button>
    </nav>
  );
}
