import type { Metadata } from 'next';
import { headers } from 'next/headers';
import type { ReactNode } from 'react';
import { Providers } from '@/components/shell/providers';
import './globals.css';

export const metadata: Metadata = {
  title: { default: 'Mailslot', template: '%s · Mailslot' },
  robots: { index: false },
};

export default async function RootLayout({ children }: { children: ReactNode }) {
  // Reading it also keeps every page from being rendered at build time, when there is no nonce.
  const nonce = (await headers()).get('x-mailslot-nonce') ?? undefined;
  return (
    // The theme's class is set before React starts.
    <html lang="en" suppressHydrationWarning>
      <body>
        <Providers nonce={nonce}>{children}</Providers>
      </body>
    </html>
  );
}
