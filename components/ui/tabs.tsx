'use client';

import { Tabs as Primitive } from 'radix-ui';
import type { ComponentProps } from 'react';
import { cn } from './cn';

export const Tabs = Primitive.Root;

export function TabList({ className, ...props }: ComponentProps<typeof Primitive.List>) {
  return (
    <Primitive.List
      {...props}
      className={cn('flex gap-5 touch:gap-0 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]', className)}
    />
  );
}

export function Tab(props: ComponentProps<typeof Primitive.Trigger>) {
  return (
    <Primitive.Trigger
      {...props}
      className="flex h-10 shrink-0 items-center gap-1.5 border-y-2 border-transparent font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-b-ink aria-selected:text-ink touch:h-11 touch:min-w-11 touch:justify-center touch:px-2.5"
    />
  );
}

export function TabPanel({ className, ...props }: ComponentProps<typeof Primitive.Content>) {
  return <Primitive.Content {...props} className={cn('pt-4 -outline-offset-2', className)} />;
}
