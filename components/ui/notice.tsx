import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from './cn';
import { toneClasses, type Tone } from './tone';

const icons = { neutral: Info, accent: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Notice({ tone = 'neutral', title, action, className, children }: NoticeProps) {
  const Icon = icons[tone];
  return (
    <div
      role={tone === 'danger' ? 'alert' : undefined}
      className={cn('flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg px-3 py-2.5', toneClasses[tone], className)}
    >
      <div className="flex min-w-0 flex-1 basis-64 gap-2.5">
        <Icon className="mt-0.5" />
        <div className="min-w-0 flex-1 wrap-anywhere">
          {title && <p className={cn('font-medium', tone === 'neutral' && 'text-ink')}>{title}</p>}
          {children && <div className="text-ink">{children}</div>}
        </div>
      </div>
      {action && <div className="ml-6.5 flex flex-wrap gap-2 text-ink">{action}</div>}
    </div>
  );
}
