import type { ComponentProps } from 'react';
import { cn } from './cn';
import { toneClasses, type Tone } from './tone';

export function Badge({ tone = 'neutral', className, ...props }: ComponentProps<'span'> & { tone?: Tone }) {
  return (
    <span
      {...props}
      className={cn(
        'inline-flex h-5 shrink-0 items-center gap-1 rounded-md px-1.5 text-xs font-medium whitespace-nowrap [&_svg]:size-3 [&_svg]:stroke-[2.25]',
        toneClasses[tone],
        className,
      )}
    />
  );
}
