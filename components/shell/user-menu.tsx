'use client';

import { LogOut, UserRound } from 'lucide-react';
import { signOut } from 'next-auth/react';
import Link from 'next/link';
import { toast } from 'sonner';
import { useViewer } from '@/components/team/viewer';
import { Menu, MenuItem, MenuSeparator } from '@/components/ui/menu';

async function leave(): Promise<void> {
  const answer = await signOut({ redirect: false }).catch(() => undefined);
  // next-auth answers a request that it refused with an address too, marked with "csrf=true".
  if (answer?.url && !answer.url.includes('csrf=true')) {
    // A full load, so that no mail stays in this tab's memory.
    return window.location.assign('/sign-in');
  }
  toast.error('You are still signed in', {
    id: 'sign-out',
    description: 'Mailslot could not be reached to sign you out. Check your connection and try again.',
    duration: Infinity,
    closeButton: true,
  });
}

export function UserMenu() {
  const { name, email, role } = useViewer();

  const trigger = (
    <button aria-label="Account menu" className="grid shrink-0 place-items-center rounded-full touch:size-11">
      <span className="grid size-7 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent uppercase">
        {[...(name || email)][0]}
      </span>
    </button>
  );
  return (
    <Menu trigger={trigger}>
      <div className="max-w-64 px-2 py-1.5">
        <p className="truncate font-medium">{name}</p>
        <p className="truncate text-xs text-muted">
          {email} · {role}
        </p>
      </div>
      <MenuSeparator />
      <MenuItem asChild>
        <Link href="/settings/account">
          <UserRound /> Your account
        </Link>
      </MenuItem>
      <MenuItem onSelect={leave}>
        <LogOut /> Sign out
      </MenuItem>
    </Menu>
  );
}
