'use client';

import { useQuery } from '@tanstack/react-query';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { QueryState } from '@/components/ui/query-state';
import { api } from '@/lib/client/api';
import { ReceiverCard } from './receiver-card';
import { TrialSteps } from './trial-steps';
import { useTestInbox } from './use-test-inbox';

export function WelcomeScreen() {
  const settings = useQuery(api.system.settings.queryOptions({ refetchInterval: 5000 })).data;
  return (
    <>
      <PageHeader
        title="Welcome to Mailslot"
        description="See an email delivered, failed and replayed in about a minute. You need nothing but this page."
      />
      {settings?.workerRunning === false && (
        <Notice tone="danger" title="No worker is running" className="mb-5">
          Emails will wait until <code className="text-xs">mailslot worker</code> is started on the server.
        </Notice>
      )}
      <QueryState query={useTestInbox()}>
        {(inbox) => (
          <div className="grid grid-cols-1 items-start gap-x-10 gap-y-8 pt-2 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
            <TrialSteps inbox={inbox} />
            <ReceiverCard inbox={inbox} />
          </div>
        )}
      </QueryState>
    </>
  );
}
