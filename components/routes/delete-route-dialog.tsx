import { useMutation, useQuery } from '@tanstack/react-query';
import { toast } from 'sonner';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { QueryState } from '@/components/ui/query-state';
import { Skeleton } from '@/components/ui/skeleton';
import { api } from '@/lib/client/api';
import type { Route } from '@/lib/contracts/routes';
import { RouteEffects } from './route-effects';
import { rejects } from './route-words';

interface DeleteRouteDialogProps {
  route: Route;
  onClose: () => void;
  onDeleted?: () => unknown;
}

export function DeleteRouteDialog({ route, onClose, onDeleted }: DeleteRouteDialogProps) {
  const { id, name } = route;
  const remove = useMutation(
    api.routes.delete.mutationOptions({ onSuccess: () => void toast.success('Route deleted') }),
  );
  const query = useQuery(
    api.routes.effects.queryOptions({ input: { routeId: id }, gcTime: 0, enabled: !remove.isSuccess }),
  );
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
        {({ data }) => (
          <>
            <RouteEffects effects={data} />
            {route.enabled && !rejects(route) && data.some(({ code }) => code === 'bounces') && (
              <p>To keep accepting that mail, disable the route instead.</p>
            )}
          </>
        )}
      </QueryState>
    </ConfirmDialog>
  );
}
