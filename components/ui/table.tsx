import type { ComponentProps } from 'react';
import { cn } from './cn';

/** Goes inside `<Card flush>`, with plain `<thead>` and `<tbody>`. Hide lesser columns on a phone with `max-md:hidden`. */
export function Table({ className, ...props }: ComponentProps<'table'>) {
  return (
    <div className="relative overflow-x-auto">
      <table {...props} className={cn('w-full text-left', className)} />
    </div>
  );
}

export function Tr({ className, ...props }: ComponentProps<'tr'>) {
  const linked = 'relative has-[[data-row-link]]:hover:bg-canvas has-[[data-row-link]:focus-visible]:bg-accent-soft';
  return <tr {...props} className={cn('in-[tbody]:border-t', linked, className)} />;
}

export function Th({ className, ...props }: ComponentProps<'th'>) {
  const look = 'h-9 bg-canvas px-3 text-xs font-medium whitespace-nowrap text-muted first:pl-4 last:pr-4';
  return <th scope="col" {...props} className={cn(look, className)} />;
}

export function Td({ className, ...props }: ComponentProps<'td'>) {
  return <td {...props} className={cn('px-3 py-2.5 first:pl-4 last:pr-4', className)} />;
}

/** Spread on a link to make its whole row open it. Other controls in the row need `relative z-10`. */
export const rowLink = { 'data-row-link': '', className: 'font-medium outline-none after:absolute after:inset-0' };
