import { useMutation } from '@tanstack/react-query';
import { KeyRound } from 'lucide-react';
import { useState } from 'react';
import { Button } from '@/components/ui/button';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Select } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { api } from '@/lib/client/api';
import type { Webhook } from '@/lib/contracts/webhooks';
import { NewSecret } from './verifier';

const DAY = 86_400;
const OVERLAPS = { 'For an hour': 3600, 'For a day': DAY, 'For a week': 7 * DAY, 'Not at all: it has leaked': 0 };

export function RotateSecretDialog({ webhook: { id, previousSecretUntil } }: { webhook: Webhook }) {
  const [overlapSeconds, setOverlap] = useState(DAY);
  const rotate = useMutation(api.webhooks.rotateSecret.mutationOptions({ gcTime: 0 }));
  const trigger = (
    <Button size="sm">
      <KeyRound /> Rotate secret…
    </Button>
  );
  const hint = overlapSeconds
    ? 'Meanwhile requests are signed with both, so your application can switch whenever it is ready.'
    : 'Your application will refuse every request until it has the new secret.';
  return (
    <Dialog
      trigger={trigger}
      onOpenChange={rotate.reset}
      title={rotate.data ? 'Your new signing secret' : 'Rotate the signing secret'}
      className={rotate.data && 'max-w-2xl'}
    >
      {rotate.data ? (
        <>
          <NewSecret secret={rotate.data.secret} />
          <DialogFooter cancel="Done" />
        </>
      ) : (
        <>
          {previousSecretUntil && (
            <Notice tone="warning">The last rotation is not over. Another one ends the oldest secret at once.</Notice>
          )}
          <Field label="Keep the old secret working" hint={hint}>
            <Select value={overlapSeconds} onChange={(event) => setOverlap(Number(event.target.value))}>
              {Object.entries(OVERLAPS).map(([label, seconds]) => (
                <option key={label} value={seconds}>
                  {label}
                </option>
              ))}
            </Select>
          </Field>
          <DialogFooter cancel="Cancel">
            <Button variant="primary" loading={rotate.isPending} onClick={() => rotate.mutate({ id, overlapSeconds })}>
              Make a new secret
            </Button>
          </DialogFooter>
        </>
      )}
    </Dialog>
  );
}
