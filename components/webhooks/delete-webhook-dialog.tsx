import { useMutation } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import Link from 'next/link';
import { toast } from 'sonner';
import { countDeliveries } from '@/components/deliveries/use-bulk-replay';
import { Button } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { useLeave } from '@/components/ui/editor';
import { Notice } from '@/components/ui/notice';
import { Untrusted } from '@/components/ui/untrusted';
import { api } from '@/lib/client/api';
import type { Webhook } from '@/lib/contracts/webhooks';
import { useRoutesTo } from './use-webhook';

export function DeleteWebhookDialog({ webhook: { id, name, health } }: { webhook: Webhook }) {
  const routes = useRoutesTo(id).data?.data ?? [];
  const remove = useMutation(
    api.webhooks.delete.mutationOptions({ onSuccess: () => void toast.success('Webhook deleted') }),
  );
  const leave = useLeave();
  const undelivered = health.pending + health.failed;
  const trigger = (
    <Button size="sm" className="text-danger">
      <Trash2 /> Delete webhook…
    </Button>
  );
  return (
    <ConfirmDialog
      danger
      trigger={trigger}
      title={`Delete “${name}”?`}
      description="Its secret is destroyed. Emails and their history stay."
      confirmLabel="Delete webhook"
      disabled={routes.length > 0}
      onConfirm={() => remove.mutateAsync({ id }).then(() => leave('/webhooks'))}
    >
      {routes.length > 0 ? (
        <Notice tone="warning" title="Routes still send mail to it">
          Change or delete these first:
          {routes.map((route) => (
            <Link
              key={route.id}
              href={`/routes/${route.id}`}
              className="link block w-fit max-w-full truncate leading-6"
            >
              <Untrusted>{route.name}</Untrusted>
            </Link>
          ))}
        </Notice>
      ) : (
        undelivered > 0 && (
          <Notice tone="warning">{countDeliveries(undelivered)} that it has not had yet will be dismissed.</Notice>
        )
      )}
    </ConfirmDialog>
  );
}
