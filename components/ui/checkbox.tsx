'use client';

import { Check, Minus } from 'lucide-react';
import { Checkbox as Primitive } from 'radix-ui';
import type { ComponentProps } from 'react';
import { cn } from './cn';
import { useFieldProps } from './field';

export function Checkbox({ className, ...props }: ComponentProps<typeof Primitive.Root>) {
  const Mark = props.checked === 'indeterminate' ? Minus : Check;
  return (
    <Primitive.Root
      {...useFieldProps()}
      {...props}
      className={cn(
        'relative grid size-4 shrink-0 place-items-center rounded-sm border border-accent bg-accent text-surface after:absolute after:-inset-2 touch:after:-inset-3.75 disabled:opacity-50 data-[state=unchecked]:border-muted/60 data-[state=unchecked]:bg-surface',
        className,
      )}
    >
      <Primitive.Indicator>
        <Mark className="size-3 stroke-3" />
      </Primitive.Indicator>
    </Primitive.Root>
  );
}
