'use client';

import { createContext, use, type ReactNode } from 'react';
import { hasRole, type Role } from '@/lib/contracts/roles';
import type { Viewer } from '@/lib/contracts/team';

const ViewerContext = createContext<Viewer | undefined>(undefined);

export function ViewerProvider({ viewer, children }: { viewer: Viewer; children: ReactNode }) {
  return <ViewerContext value={viewer}>{children}</ViewerContext>;
}

export function useViewer(): Viewer {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error('useViewer needs a ViewerProvider above it.');
  return viewer;
}

/** Whether to offer what needs this role. The server decides for itself. */
export function useCan(role: Role): boolean {
  return hasRole(useViewer().role, role);
}
