import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { Checkbox } from '@/components/ui/checkbox';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { Field } from '@/components/ui/field';
import { QueryState } from '@/components/ui/query-state';
import { SkeletonRows } from '@/components/ui/skeleton';
import { Time } from '@/components/ui/time';
import { api } from '@/lib/client/api';
import { hasJoined, type Grants, type User } from '@/lib/contracts/team';
import { ROLES } from './role-field';
import { useViewer } from './viewer';

function choicesOf({ apiKeys, invitations }: Grants): { id: string; label: string; hint: ReactNode }[] {
  return [
    ...apiKeys.map(({ id, name, role, lastUsedAt }) => ({
      id,
      label: `Revoke the API key “${name}”`,
      hint: (
        <>
          {ROLES[role].label} ·{' '}
          {lastUsedAt ? (
            <>
              last used <Time value={lastUsedAt} />
            </>
          ) : (
            'never used'
          )}
        </>
      ),
    })),
    ...invitations.map((user) => ({
      id: user.id,
      label: `Revoke the ${hasJoined(user) ? 'password link for' : 'invitation of'} ${user.email}`,
      hint: `${ROLES[user.role].label} · ${hasJoined(user) ? 'stays on the team, and can be given a new link' : 'has not joined yet'}`,
    })),
  ];
}

function GrantList({ grants, keep, onChange }: { grants: Grants; keep: string[]; onChange: (keep: string[]) => void }) {
  const choices = choicesOf(grants);
  if (!choices.length) return <p className="text-muted">No API key or open invitation is on record for this user.</p>;
  return (
    <fieldset className="grid min-w-0 grid-cols-1 gap-3 wrap-anywhere">
      <legend className="mb-3">This user handed out the following. Untick what should keep working.</legend>
      {choices.map(({ id, label, hint }) => (
        <Field key={id} inline label={label} hint={hint}>
          <Checkbox
            checked={!keep.includes(id)}
            onCheckedChange={(revoke) => onChange(revoke ? keep.filter((other) => other !== id) : [...keep, id])}
          />
        </Field>
      ))}
    </fieldset>
  );
}

export function RemoveUserDialog({ user: { id, email }, onClose }: { user: User; onClose: () => void }) {
  const isSelf = useViewer().id === id;
  const [keep, setKeep] = useState<string[]>([]);
  const grants = useQuery(api.team.users.grants.queryOptions({ input: { id }, gcTime: 0 }));
  const remove = useMutation(
    api.team.users.delete.mutationOptions({ onSuccess: () => toast.success(`Removed ${email}.`) }),
  );
  return (
    <ConfirmDialog
      danger
      open
      onOpenChange={onClose}
      title={isSelf ? 'Leave the team?' : `Remove ${email}?`}
      description={`${isSelf ? 'You' : 'They'} are signed out at once.`}
      confirmLabel={isSelf ? 'Leave' : 'Remove'}
      disabled={!grants.data}
      onConfirm={() =>
        remove.mutateAsync({ params: { id }, query: { revoke: true, keep: keep.length ? keep : undefined } })
      }
    >
      <QueryState query={grants} loading={<SkeletonRows rows={2} />}>
        {(loaded) => <GrantList grants={loaded} keep={keep} onChange={setKeep} />}
      </QueryState>
    </ConfirmDialog>
  );
}
