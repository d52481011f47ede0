import type { ReactNode } from 'react';
import { cn } from './cn';

/** Names and values, side by side. */
export function Facts({ className, children }: { className?: string; children: ReactNode }) {
  return (
    <dl className={cn('grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-6 gap-y-1.5', className)}>{children}</dl>
  );
}

export function Fact({ name, children }: { name: ReactNode; children: ReactNode }) {
  return (
    <>
      <dt className="wrap-anywhere text-muted">{name}</dt>
      <dd className="overflow-clip wrap-anywhere [overflow-clip-margin:4px]">{children}</dd>
    </>
  );
}
