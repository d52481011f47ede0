'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { Send } from 'lucide-react';
import { useState } from 'react';
import { toast } from 'sonner';
import { z } from 'zod';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { literalInput } from '@/components/ui/editor';
import { Form, shownInForm, SubmitButton, TextField } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { QueryState } from '@/components/ui/query-state';
import { Untrusted } from '@/components/ui/untrusted';
import { api } from '@/lib/client/api';
import { httpUrl } from '@/lib/contracts/webhook-fields';

const alertSettings = z.object({ alertUrl: httpUrl });

function CurrentUrl({ host }: { host: string }) {
  const test = useMutation(api.system.testAlert.mutationOptions());
  const remove = useMutation(api.system.updateSettings.mutationOptions());
  return (
    <div className="mb-4 grid grid-cols-1 gap-3 border-b pb-4">
      <div className="flex flex-wrap items-center gap-2">
        <p className="mr-auto min-w-0">
          Alerts go to <Untrusted className="font-medium">{host}</Untrusted>
        </p>
        <Button size="sm" loading={test.isPending} onClick={() => test.mutate(undefined)}>
          <Send /> Send a test alert
        </Button>
        <ConfirmDialog
          danger
          trigger={<Button size="sm">Turn off…</Button>}
          title="Turn alerts off?"
          description="The URL is forgotten, and nobody is told when a webhook fails."
          confirmLabel="Turn off"
          onConfirm={() => remove.mutateAsync({ alertUrl: null })}
        />
      </div>
      <div role="status" className="empty:hidden">
        {test.data?.succeeded && (
          <Notice tone="success" title="The test alert was accepted. Look for it in your channel." />
        )}
        {test.data?.succeeded === false && (
          <Notice tone="danger" title={<Untrusted>{test.data.cause.summary}</Untrusted>}>
            The test alert did not arrive. Check that the URL is whole, and has not been revoked.
          </Notice>
        )}
      </div>
    </div>
  );
}

function AlertCard({ host }: { host: string | null }) {
  const save = useMutation(api.system.updateSettings.mutationOptions({ ...shownInForm, gcTime: 0 }));
  // Each save starts the card afresh: the URL leaves the page, as does the result of testing the one before.
  const [saves, setSaves] = useState(0);

  async function saveUrl(settings: z.infer<typeof alertSettings>) {
    await save.mutateAsync(settings);
    toast.success('Alert URL saved');
    setSaves(saves + 1);
  }

  const state = host ? <Badge tone="success">On</Badge> : <Badge>Off</Badge>;
  return (
    <Card key={saves} title="Where alerts go" actions={state} className="max-w-2xl">
      {host && <CurrentUrl host={host} />}
      <Form schema={alertSettings} defaults={{ alertUrl: '' }} onSubmit={saveUrl}>
        <TextField
          name="alertUrl"
          label={host ? 'New alert URL' : 'Alert URL'}
          placeholder="https://hooks.slack.com/services/…"
          hint="An incoming webhook of Slack, or of a chat that takes Slack’s format. It is stored encrypted, and never shown again."
          inputMode="url"
          {...literalInput}
        />
        <SubmitButton className="w-fit">{host ? 'Replace the URL' : 'Turn on alerts'}</SubmitButton>
      </Form>
    </Card>
  );
}

export function AlertsScreen() {
  const query = useQuery(api.system.settings.queryOptions());
  return (
    <>
      <PageHeader
        title="Alerts"
        description="One message when a webhook starts failing, and one when it recovers. Never one for each email."
      />
      <QueryState query={query}>{({ alertHost }) => <AlertCard host={alertHost} />}</QueryState>
    </>
  );
}
