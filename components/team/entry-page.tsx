import type { ReactNode } from 'react';
import { Logo } from '@/components/shell/logo';
import { LinkButton } from '@/components/ui/link-button';

interface EntryPageProps {
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
  children: ReactNode;
}

/** The frame of the pages that need no login. */
export function EntryPage({ title, description, footer, children }: EntryPageProps) {
  return (
    <div className="min-h-dvh bg-canvas px-4 pt-[12dvh] pb-10">
      <main className="mx-auto grid max-w-sm grid-cols-1 gap-6">
        <div className="flex justify-center">
          <Logo />
        </div>
        <div className="grid grid-cols-1 gap-5 rounded-xl border bg-surface p-6 shadow-xs">
          <div>
            <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
            {description && <p className="mt-1 text-pretty wrap-anywhere text-muted">{description}</p>}
          </div>
          {children}
        </div>
        {footer && <p className="px-4 text-center text-xs/5 text-balance text-muted">{footer}</p>}
      </main>
    </div>
  );
}

export function DeadLink({ children }: { children: ReactNode }) {
  return (
    <EntryPage title="This link no longer works" description={children}>
      <LinkButton href="/sign-in">Go to sign-in</LinkButton>
    </EntryPage>
  );
}
