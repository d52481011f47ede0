import type { ReactNode } from 'react';
import { requireViewer } from '@/app/_auth/require-viewer';
import { Shell } from '@/components/shell/shell';
import { ViewerProvider } from '@/components/team/viewer';

export default async function DashboardLayout({ children }: { children: ReactNode }) {
  return (
    <ViewerProvider viewer={await requireViewer()}>
      <Shell>{children}</Shell>
    </ViewerProvider>
  );
}
