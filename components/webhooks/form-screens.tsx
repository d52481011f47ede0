'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { toast } from 'sonner';
import { Card } from '@/components/ui/card';
import { useLeave } from '@/components/ui/editor';
import { LinkButton } from '@/components/ui/link-button';
import { PageHeader } from '@/components/ui/page-header';
import { QueryState } from '@/components/ui/query-state';
import { Untrusted } from '@/components/ui/untrusted';
import { api } from '@/lib/client/api';
import type { Webhook } from '@/lib/contracts/webhooks';
import { WebhookForm } from './form/webhook-form';
import { toChanges, toSettings, type WebhookValues } from './form/webhook-values';
import { TestEventButton } from './test-event-button';
import { useCreateWebhook, withSecret } from './use-webhook';
import { NewSecret } from './verifier';

const BACK = { href: '/webhooks', label: 'Webhooks' };

function Created({ webhook: { id, name, secret } }: { webhook: Webhook & { secret: string } }) {
  return (
    <div className="grid max-w-3xl grid-cols-1">
      <PageHeader
        back={BACK}
        title={<Untrusted>{`${name} is ready`}</Untrusted>}
        description="Give the secret to your application, then add a route that sends it mail."
      />
      <Card title="Your signing secret">
        <NewSecret secret={secret} />
      </Card>
      <div className="mt-4 flex flex-wrap gap-2">
        <LinkButton href={`/routes/new?webhookId=${id}`} variant="primary">
          Add a route to it
        </LinkButton>
        <TestEventButton id={id} />
        <LinkButton href={`/webhooks/${id}`} variant="ghost">
          Open the webhook
        </LinkButton>
      </div>
    </div>
  );
}

export function NewWebhookScreen() {
  const create = useCreateWebhook();
  if (create.data) return <Created webhook={create.data} />;
  return (
    <>
      <PageHeader back={BACK} title="New webhook" />
      <WebhookForm onSave={(values) => create.mutateAsync(toSettings(values)).then(() => scrollTo({ top: 0 }))} />
    </>
  );
}

export function EditWebhookScreen({ id }: { id: string }) {
  // Changes are told from the copy that the form started with, so that copy is not refreshed behind it.
  const query = useQuery(api.webhooks.get.queryOptions({ input: { id }, refetchOnWindowFocus: false }));
  const update = useMutation(api.webhooks.update.mutationOptions(withSecret));
  const leave = useLeave();
  const page = `/webhooks/${encodeURIComponent(id)}`;

  async function save(values: WebhookValues, webhook: Webhook) {
    await update.mutateAsync({ id, ...toChanges(values, webhook) });
    toast.success('Webhook saved');
    return leave(page);
  }

  return (
    <>
      <PageHeader
        back={{ href: page, label: 'Back' }}
        title={<Untrusted>{`Edit ${query.data?.name ?? 'webhook'}`}</Untrusted>}
      />
      <QueryState query={{ ...query, data: query.isFetchedAfterMount ? query.data : undefined }}>
        {(webhook) => <WebhookForm webhook={webhook} onSave={(values) => save(values, webhook)} />}
      </QueryState>
    </>
  );
}
