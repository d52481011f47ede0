'use client';

import { LogOut, UserRound } from 'lucide-react';
import Link from 'next/link';
import { useSignOut, useViewer } from '@/components/team/viewer';
import { Menu, MenuItem, MenuSeparator } from '@/components/ui/menu';

export function UserMenu() {
  const { name, email, role } = useViewer();
  const signOut = useSignOut();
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
      <MenuItem onSelect={() => signOut()}>
        <LogOut /> Sign out
      </MenuItem>
    </Menu>
  );
}
