'use client';

import { ListFilter } from 'lucide-react';
import { cn } from './cn';
import { Input } from './input';

interface FilterBoxProps {
  label: string;
  value: string;
  onChange: (text: string) => void;
  maxLength?: number;
  className?: string;
}

/** Narrows the list below it as one types. */
export function FilterBox({ label, value, onChange, maxLength = 320, className }: FilterBoxProps) {
  return (
    <div className={cn('relative w-full sm:max-w-xs', className)}>
      <ListFilter className="pointer-events-none absolute top-1/2 left-2.5 -translate-y-1/2 text-muted" />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={maxLength}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        className="pl-8.5"
      />
    </div>
  );
}
