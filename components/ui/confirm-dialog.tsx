'use client';

import { useState } from 'react';
import { Button } from './button';
import { Dialog, DialogFooter, type DialogProps } from './dialog';

interface ConfirmDialogProps extends DialogProps {
  confirmLabel: string;
  danger?: boolean;
  disabled?: boolean;
  /** Usually `mutateAsync`. The dialog closes when it resolves; when it rejects, the mutation reports why. */
  onConfirm: () => Promise<unknown>;
}

export function ConfirmDialog({ confirmLabel, danger, disabled, onConfirm, children, ...dialog }: ConfirmDialogProps) {
  const [open, setOpen] = useState(false);
  const [working, setWorking] = useState(false);

  function changeOpen(next: boolean) {
    setOpen(next);
    dialog.onOpenChange?.(next);
  }

  async function confirm() {
    setWorking(true);
    const [outcome] = await Promise.allSettled([onConfirm()]);
    setWorking(false);
    if (outcome.status === 'fulfilled') changeOpen(false);
  }

  return (
    <Dialog className="max-w-md" {...dialog} open={dialog.open ?? open} onOpenChange={changeOpen}>
      {children}
      <DialogFooter cancel="Cancel" working={working}>
        <Button variant={danger ? 'danger' : 'primary'} loading={working} disabled={disabled} onClick={confirm}>
          {confirmLabel}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
