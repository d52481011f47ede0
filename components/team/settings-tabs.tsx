'use client';

import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { useCan } from './viewer';

const TABS = {
  '/settings/account': 'Account',
  '/settings/team': 'Team',
  '/settings/api-keys': 'API keys',
  '/settings/alerts': 'Alerts',
  '/settings/audit': 'Audit log',
};

/** All but the account are for admins, so nobody else needs tabs. */
export function SettingsTabs() {
  const pathname = usePathname();
  if (!useCan('admin')) return null;
  return (
    <nav
      aria-label="Settings sections"
      className="-mt-2 mb-6 flex gap-4 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)] sm:gap-5"
    >
      {Object.entries(TABS).map(([href, label]) => (
        <Link
          key={href}
          href={href}
          aria-current={pathname.startsWith(href) ? 'page' : undefined}
          className="flex h-10 shrink-0 items-center border-y-2 border-transparent font-medium text-muted -outline-offset-2 hover:text-ink aria-[current]:border-b-ink aria-[current]:text-ink"
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
