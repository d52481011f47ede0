'use client';

import { Switch as Primitive } from 'radix-ui';
import type { ComponentProps } from 'react';
import { cn } from './cn';
import { useFieldProps } from './field';

export function Switch({ className, ...props }: ComponentProps<typeof Primitive.Root>) {
  return (
    <Primitive.Root
      {...useFieldProps()}
      {...props}
      className={cn(
        'relative h-4.5 w-8 shrink-0 rounded-full bg-muted/50 p-0.5 transition-colors disabled:opacity-50 aria-checked:bg-accent touch:after:absolute touch:after:-inset-x-1.5 touch:after:-inset-y-3.25',
        className,
      )}
    >
      <Primitive.Thumb className="block size-3.5 rounded-full bg-surface shadow-sm transition-transform data-[state=checked]:translate-x-3.5" />
    </Primitive.Root>
  );
}
