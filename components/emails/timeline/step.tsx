import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { Time } from '@/components/ui/time';
import { toneClasses, type Tone } from '@/components/ui/tone';
import type { TimelineEntry } from '@/lib/contracts/timeline';

export type Entry<Type extends TimelineEntry['type']> = Extract<TimelineEntry, { type: Type }>;

interface StepProps {
  icon: LucideIcon;
  tone?: Tone;
  title: ReactNode;
  /** Absent for what is still to come. */
  at?: string;
  children?: ReactNode;
}

export function Step({ icon: Icon, tone = 'neutral', title, at, children }: StepProps) {
  return (
    <li className="group/step relative flex gap-3 pb-4 last:pb-0">
      <span className="absolute top-7 bottom-1 left-3 w-px -translate-x-1/2 bg-line-strong group-last/step:hidden" />
      <span
        className={cn(
          'grid size-6 shrink-0 place-items-center rounded-full',
          toneClasses[tone],
          !at && 'border border-dashed border-current bg-transparent',
        )}
      >
        <Icon className="size-3.5 stroke-2" />
      </span>
      <div className="min-w-0 flex-1 overflow-clip pt-0.5 wrap-anywhere [overflow-clip-margin:4px]">
        <div className="flex items-baseline justify-between gap-3">
          <p className="font-medium">{title}</p>
          {at && <Time value={at} format="clock" className="text-xs text-muted" />}
        </div>
        <div className="text-muted">{children}</div>
      </div>
    </li>
  );
}
