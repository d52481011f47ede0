'use client';

import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { useCan, useViewer } from './viewer';

/** Says why a page is closed, rather than showing the API's refusals. */
export function AdminsOnly({ title, children }: { title: string; children: ReactNode }) {
  const { role } = useViewer();
  if (useCan('admin')) return children;
  return (
    <>
      <PageHeader title={title} />
      <Card>
        <EmptyState icon={Lock} title="This page is for admins">
          Your role is {role}. If you need something here, ask an admin of your team.
        </EmptyState>
      </Card>
    </>
  );
}
