'use client';

import { Progress as Primitive } from 'radix-ui';

export function Progress({ value, max, label }: { value: number; max: number; label: string }) {
  const percent = max > 0 ? Math.min(100, (value / max) * 100) : 100;
  return (
    <Primitive.Root value={percent} aria-label={label} className="h-1.5 overflow-hidden rounded-full bg-line">
      <Primitive.Indicator
        className="h-full rounded-full bg-accent transition-[width] duration-500"
        style={{ width: `${percent}%` }}
      />
    </Primitive.Root>
  );
}
