'use client';

import { LogOut, UserRound } from 'lucide-react';
import { signOut } from 'next-auth/react';
import Link from 'next/link';
import { useViewer } from '@/components/team/viewer';
import { Menu, MenuItem, MenuSeparator } from '@/components/ui/menu';

async function leave(): Promise<void> {
  await signOut({ redirect: false });
  // A full load, so that no mail stays in this tab's memory.
  window.location.assign('/sign-in');
}

export function UserMenu() {
  const { name, email, role } = useViewer();

  const trigger = (
    <button
      aria-label="Account menu"
      className="grid size-7 shrink-0 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent uppercase"
    >
      {[...(name || email)][0]}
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
