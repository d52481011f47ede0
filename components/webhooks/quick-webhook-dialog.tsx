import { Webhook } from 'lucide-react';
import { z } from 'zod';
import { Button } from '@/components/ui/button';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { Form, SubmitButton } from '@/components/ui/form';
import { webhookUrl } from '@/lib/contracts/webhook-fields';
import { EndpointFields } from './form/endpoint-fields';
import { useCreateWebhook } from './use-webhook';
import { NewSecret } from './verifier';

const endpoint = z.object({ url: webhookUrl, name: z.string().transform((name) => name.trim() || undefined) });

/** Makes a webhook with the default settings, without leaving the form that needs one. */
export function QuickWebhookDialog({ onCreated }: { onCreated: (id: string) => void }) {
  const create = useCreateWebhook();
  const trigger = (
    <Button size="sm" variant="ghost">
      <Webhook /> New webhook…
    </Button>
  );
  return (
    // React passes a submit from inside a portal up to the form around it.
    <div onSubmit={(event) => event.stopPropagation()}>
      <Dialog
        trigger={trigger}
        onOpenChange={create.reset}
        title={create.data ? 'Your signing secret' : 'New webhook'}
        description={!create.data && 'Its format, retries and access can be changed later, under Webhooks.'}
        className={create.data && 'max-w-2xl'}
      >
        {create.data ? (
          <>
            <NewSecret secret={create.data.secret} />
            <DialogFooter cancel="Done" />
          </>
        ) : (
          <Form
            schema={endpoint}
            defaults={{ url: '', name: '' }}
            onSubmit={(wanted) => create.mutateAsync(wanted).then(({ id }) => onCreated(id))}
          >
            <EndpointFields />
            <DialogFooter cancel="Cancel">
              <SubmitButton>Create webhook</SubmitButton>
            </DialogFooter>
          </Form>
        )}
      </Dialog>
    </div>
  );
}
