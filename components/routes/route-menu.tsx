import { useMutation } from '@tanstack/react-query';
import { ArrowDownUp, Inbox, Power, Trash2 } from 'lucide-react';
import Link from 'next/link';
import { useState } from 'react';
import { toast } from 'sonner';
import { Menu, MenuItem, MenuSeparator } from '@/components/ui/menu';
import { api } from '@/lib/client/api';
import type { Route } from '@/lib/contracts/routes';
import { DeleteRouteDialog } from './delete-route-dialog';
import { MoveRouteDialog } from './move-route-dialog';

export function RouteMenu({ route }: { route: Route }) {
  const { id, name, enabled } = route;
  const [dialog, setDialog] = useState<'move' | 'delete'>();
  const close = () => setDialog(undefined);
  const update = useMutation(
    api.routes.update.mutationOptions({
      onSuccess: ({ enabled }) => void toast.success(enabled ? 'Route enabled' : 'Route disabled'),
    }),
  );
  return (
    <>
      <Menu label={`Actions for ${name}`}>
        <MenuItem asChild>
          <Link href={`/emails?routeId=${id}`}>
            <Inbox /> See its emails
          </Link>
        </MenuItem>
        <MenuItem onSelect={() => setDialog('move')}>
          <ArrowDownUp /> Move…
        </MenuItem>
        <MenuItem onSelect={() => update.mutate({ id, enabled: !enabled })}>
          <Power /> {enabled ? 'Disable' : 'Enable'}
        </MenuItem>
        <MenuSeparator />
        <MenuItem danger onSelect={() => setDialog('delete')}>
          <Trash2 /> Delete…
        </MenuItem>
      </Menu>
      {dialog === 'move' && <MoveRouteDialog route={route} onClose={close} />}
      {dialog === 'delete' && <DeleteRouteDialog route={route} onClose={close} />}
    </>
  );
}
