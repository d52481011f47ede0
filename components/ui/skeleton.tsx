import { cn } from './cn';

export function Skeleton({ className }: { className?: string }) {
  return <div className={cn('h-4 animate-pulse rounded-md bg-subtle', className)} />;
}

export function SkeletonRows({ rows = 5 }: { rows?: number }) {
  return (
    <div role="status" aria-label="Loading" className="divide-y">
      {Array.from({ length: rows }, (_, row) => (
        <div key={row} className="flex gap-6 p-4">
          <Skeleton className="w-1/6" />
          <Skeleton className={row % 2 ? 'w-2/5' : 'w-1/2'} />
          <Skeleton className="ml-auto w-16" />
        </div>
      ))}
    </div>
  );
}
