import { Check, Minus, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import type { Finding } from './authentication-words';

const MARKS = {
  success: { Icon: Check, colour: 'text-success' },
  danger: { Icon: X, colour: 'text-danger' },
  warning: { Icon: TriangleAlert, colour: 'text-warning' },
  neutral: { Icon: Minus, colour: 'text-muted' },
};

/** An item of a list, with a mark for how it turned out. Its words must say the same as the mark. */
export function FindingLine({ tone, children }: { tone: Finding['tone']; children: ReactNode }) {
  const { Icon, colour } = MARKS[tone];
  return (
    <li className="flex gap-1.5">
      <Icon className={cn('mt-0.75 size-3.5 stroke-2', colour)} />
      <div className="min-w-0 flex-1">{children}</div>
    </li>
  );
}
