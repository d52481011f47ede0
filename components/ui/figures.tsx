import type { ReactNode } from 'react';
import { cn } from './cn';

/** A strip of four headline numbers. */
export function Figures({ children }: { children: ReactNode }) {
  return (
    <dl className="grid grid-cols-2 gap-px overflow-clip rounded-xl border bg-line shadow-xs md:grid-cols-4">
      {children}
    </dl>
  );
}

interface FigureProps {
  name: string;
  note?: ReactNode;
  alarming?: boolean;
  children: ReactNode;
}

export function Figure({ name, note, alarming, children }: FigureProps) {
  return (
    <div className="min-w-0 bg-surface px-4 py-3">
      <dt className="text-muted">{name}</dt>
      <dd className={cn('truncate text-2xl/9 font-semibold tracking-tight tabular-nums', alarming && 'text-danger')}>
        {children}
      </dd>
      {note && <dd className="text-xs text-muted">{note}</dd>}
    </div>
  );
}
