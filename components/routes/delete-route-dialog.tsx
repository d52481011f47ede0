import { useMutation, useQuery } from '@tanstack/react-query';
import { toast } from 'sonner';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { Notice } from '@/components/ui/notice';
import { QueryState } from '@/components/ui/query-state';
import { Skeleton } from '@/components/ui/skeleton';
import { Untrusted } from '@/components/ui/untrusted';
import { api } from '@/lib/client/api';
import type { Route } from '@/lib/contracts/routes';
import { rejects } from './route-words';

interface DeleteRouteDialogProps {
  route: Route;
  onClose: () => void;
  onDeleted?: () => unknown;
}

export function DeleteRouteDialog({ route, onClose, onDeleted }: DeleteRouteDialogProps) {
  const { id, name, recipient } = route;
  const remove = useMutation(
    api.routes.delete.mutationOptions({ onSuccess: () => void toast.success('Route deleted') }),
  );
  const query = useQuery(api.routes.get.queryOptions({ input: { id }, gcTime: 0, enabled: !remove.isSuccess }));
  const address = <Untrusted className="font-medium">{recipient}</Untrusted>;
  return (
    <ConfirmDialog
      open
      danger
      onOpenChange={onClose}
      title={`Delete “${name}”?`}
      description="Emails that it has already handled stay as they are."
      confirmLabel="Delete route"
      disabled={!query.data}
      onConfirm={() => remove.mutateAsync({ id }).then(onDeleted)}
    >
      <QueryState query={query} loading={<Skeleton className="h-10" />}>
        {({ bouncesIfDeleted }) =>
          bouncesIfDeleted ? (
            <Notice tone="warning" title="Mail will start to bounce">
              No other route covers all of {address}, so senders will be told that it does not exist. To keep accepting
              that mail, disable the route instead.
            </Notice>
          ) : (
            <p className="wrap-anywhere">
              {rejects(route) ? 'This route will no longer turn away mail to ' : 'Another route still covers '}
              {address}.
            </p>
          )
        }
      </QueryState>
    </ConfirmDialog>
  );
}
