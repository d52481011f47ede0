import { ArrowUp } from 'lucide-react';
import { Button } from './button';
import type { Arrivals } from './use-still-list';

/** Floats over the top of a list, and takes no room in it. */
export function ArrivalsButton({ arrivals, one, many }: { arrivals: Arrivals; one: string; many: string }) {
  const { count, orMore, show } = arrivals;
  return (
    <div role="status" className="pointer-events-none sticky top-15 z-20 flex h-0 justify-center">
      {count > 0 && (
        <Button
          size="sm"
          variant="primary"
          onClick={() => {
            show();
            scrollTo({ top: 0 });
          }}
          className="pointer-events-auto mt-1 animate-appear rounded-full bg-accent px-3 shadow-md hover:bg-accent/90"
        >
          <ArrowUp /> Show {count}
          {orMore && '+'} new {count === 1 ? one : many}
        </Button>
      )}
    </div>
  );
}
