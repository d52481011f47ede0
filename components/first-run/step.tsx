import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';

interface StepProps {
  number: number;
  title: string;
  state: 'done' | 'current' | 'later';
  children: ReactNode;
}

const MARKS = {
  done: 'bg-success-soft text-success',
  current: 'bg-ink text-surface',
  later: 'border bg-surface text-muted',
};

export function Step({ number, title, state, children }: StepProps) {
  return (
    <li aria-current={state === 'current' ? 'step' : undefined} className="group flex gap-4">
      <div className="flex flex-col items-center">
        <span className={cn('grid size-7 place-items-center rounded-full text-xs font-semibold', MARKS[state])}>
          {state === 'done' ? <Check role="img" aria-label="Done" aria-hidden={false} /> : number}
        </span>
        <span className="my-1 w-px flex-1 bg-line group-last:hidden" />
      </div>
      <div className="grid min-w-0 flex-1 grid-cols-1 content-start gap-2 pb-7 group-last:pb-0 [&>button]:w-fit [&>p]:text-muted">
        <h2 className={cn('text-base/7 font-semibold', state === 'later' && 'text-muted')}>{title}</h2>
        {children}
      </div>
    </li>
  );
}
