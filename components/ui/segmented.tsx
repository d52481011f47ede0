'use client';

import { ToggleGroup } from 'radix-ui';
import type { ReactNode } from 'react';

interface SegmentedProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly { value: Value; label: ReactNode }[];
  onChange: (value: Value) => void;
}

/** One choice out of a few, all in view. */
export function Segmented<Value extends string>({ label, value, options, onChange }: SegmentedProps<Value>) {
  return (
    <ToggleGroup.Root
      type="single"
      aria-label={label}
      value={value}
      onValueChange={(next) => next && onChange(next as Value)}
      className="inline-flex max-w-full overflow-x-auto rounded-lg bg-subtle p-0.5 max-sm:w-full"
    >
      {options.map((option) => (
        <ToggleGroup.Item
          key={option.value}
          value={option.value}
          className="flex h-7.5 shrink-0 items-center gap-1.5 rounded-md border border-transparent px-2.5 font-medium text-muted -outline-offset-2 hover:text-ink max-sm:grow max-sm:justify-center max-sm:px-1.5 max-sm:text-xs aria-checked:border-line aria-checked:bg-surface aria-checked:text-ink aria-checked:shadow-xs touch:h-11 touch:min-w-11"
        >
          {option.label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
