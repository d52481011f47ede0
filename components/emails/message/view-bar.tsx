import type { ReactNode } from 'react';

/** A remark on a view of the email, with its buttons. */
export function ViewBar({ children, actions }: { children: ReactNode; actions?: ReactNode }) {
  return (
    <div className="flex min-h-10 flex-wrap items-center gap-x-2 gap-y-1 border-b bg-canvas px-4 py-1.5">
      <p className="flex-1 basis-52 text-xs text-muted">{children}</p>
      {actions}
    </div>
  );
}
