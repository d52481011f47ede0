'use client';

import { X } from 'lucide-react';
import { Dialog as Primitive } from 'radix-ui';
import { useRef, type ReactNode } from 'react';
import { Button } from './button';
import { cn } from './cn';

export interface DialogProps {
  /** Give either `trigger`, or `open` with `onOpenChange`, or all three. */
  trigger?: ReactNode;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  title: ReactNode;
  description?: ReactNode;
  className?: string;
  children?: ReactNode;
}

function Modal({ trigger, open, onOpenChange, title, description, className, children }: DialogProps) {
  // Radix gives the focus back to a trigger only.
  const opener = useRef<Element>(null);
  return (
    <Primitive.Root open={open} onOpenChange={onOpenChange}>
      {trigger && <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>}
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 bg-black/30 dark:bg-black/60" />
        <Primitive.Content
          {...(!description && { 'aria-describedby': undefined })}
          onOpenAutoFocus={() => (opener.current = document.activeElement)}
          onCloseAutoFocus={() => opener.current instanceof HTMLElement && opener.current.focus()}
          className={cn(
            'fixed z-40 flex flex-col gap-4 overflow-y-auto bg-surface p-5 shadow-2xl outline-none *:shrink-0',
            className,
          )}
        >
          <div className="pr-8 wrap-anywhere">
            <Primitive.Title className="text-base font-semibold">{title}</Primitive.Title>
            {description && (
              <Primitive.Description asChild>
                <div className="mt-1 text-muted">{description}</div>
              </Primitive.Description>
            )}
          </div>
          {children}
          <Primitive.Close asChild>
            <Button variant="ghost" size="icon" aria-label="Close" className="absolute top-4 right-4">
              <X />
            </Button>
          </Primitive.Close>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

export function Dialog({ className, ...props }: DialogProps) {
  const place = 'inset-x-3 top-[10dvh] mx-auto max-h-[84dvh] max-w-lg animate-appear rounded-xl border';
  return <Modal {...props} className={cn(place, className)} />;
}

export function Drawer({ className, ...props }: DialogProps) {
  return <Modal {...props} className={cn('inset-y-0 right-0 w-full max-w-2xl animate-slide-in border-l', className)} />;
}

/** The row of buttons at the end of a dialog. With `cancel`, a button of that name which closes it comes first. */
export function DialogFooter({ cancel, children }: { cancel?: string; children?: ReactNode }) {
  return (
    <div className="flex flex-wrap justify-end gap-2 pt-1">
      {cancel && (
        <Primitive.Close asChild>
          <Button>{cancel}</Button>
        </Primitive.Close>
      )}
      {children}
    </div>
  );
}
