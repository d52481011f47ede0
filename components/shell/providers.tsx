'use client';

import { QueryClientProvider } from '@tanstack/react-query';
import { ThemeProvider } from 'next-themes';
import { Tooltip } from 'radix-ui';
import { useState, type CSSProperties, type ReactNode } from 'react';
import { toast, Toaster } from 'sonner';
import { createQueryClient } from '@/lib/client/query-client';
import { UrlStateProvider } from './url-state';

const toastColours = {
  '--normal-bg': 'var(--color-surface)',
  '--normal-text': 'var(--color-ink)',
  '--normal-border': 'var(--color-line-strong)',
  fontFamily: 'inherit',
  // An open dialog turns the pointer off for the rest of the page.
  pointerEvents: 'auto',
} as CSSProperties;

export function Providers({ nonce, children }: { nonce?: string; children: ReactNode }) {
  const [queryClient] = useState(() => createQueryClient(toast.error));
  return (
    <ThemeProvider attribute="class" disableTransitionOnChange nonce={nonce}>
      <UrlStateProvider>
        <QueryClientProvider client={queryClient}>
          <Tooltip.Provider delayDuration={300}>{children}</Tooltip.Provider>
          {/* Below menus; and clicks pass through good news, which would otherwise stay for as long as the pointer rests on it. */}
          <Toaster
            style={{ ...toastColours, zIndex: 45 }}
            toastOptions={{ classNames: { description: 'text-muted!', success: 'pointer-events-none!' } }}
          />
        </QueryClientProvider>
      </UrlStateProvider>
    </ThemeProvider>
  );
}
