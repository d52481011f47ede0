'use client';

import { X } from 'lucide-react';
import { Dialog as Primitive } from 'radix-ui';
import { createContext, use, useCallback, useLayoutEffect, useState, type ReactNode } from 'react';
import { Button } from './button';
import { cn } from './cn';
import { returnFocus } from './return-focus';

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

/** `working`: nothing closes the dialog. `secret`: only its own buttons do, not Escape or a click beside it. */
type Hold = 'working' | 'secret';

const HoldContext = createContext<{ isWorking: boolean; add?: (hold: Hold) => () => void }>({ isWorking: false });

/** Keeps the dialog around the caller open, if there is one. */
export function useHoldDialog(hold: Hold | false) {
  const { add } = use(HoldContext);
  useLayoutEffect(() => (hold ? add?.(hold) : undefined), [add, hold]);
}

function useHolds() {
  const [holds, setHolds] = useState<{ hold: Hold }[]>([]);
  const add = useCallback((hold: Hold) => {
    const entry = { hold };
    setHolds((others) => [...others, entry]);
    return () => setHolds((all) => all.filter((other) => other !== entry));
  }, []);
  return { add, isHeld: holds.length > 0, isWorking: holds.some(({ hold }) => hold === 'working') };
}

function Modal({ trigger, open, onOpenChange, title, description, className, children }: DialogProps) {
  const [ownOpen, setOwnOpen] = useState(false);
  const holds = useHolds();

  function changeOpen(next: boolean) {
    if (holds.isWorking) return;
    setOwnOpen(next);
    onOpenChange?.(next);
  }

  return (
    <Primitive.Root open={open ?? ownOpen} onOpenChange={changeOpen}>
      {trigger && <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>}
      <Primitive.Portal>
        {/* The second half of a double click was meant for the button that was there before. */}
        <Primitive.Overlay
          onClick={({ detail }) => detail < 2 && !holds.isHeld && changeOpen(false)}
          onMouseDown={(event) => event.preventDefault()}
          className="fixed inset-0 z-40 bg-black/30 dark:bg-black/60"
        />
        <Primitive.Content
          {...(!description && { 'aria-describedby': undefined })}
          onInteractOutside={(event) => event.preventDefault()}
          onEscapeKeyDown={(event) => holds.isHeld && event.preventDefault()}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            returnFocus();
          }}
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
          <HoldContext value={holds}>{children}</HoldContext>
          <Primitive.Close asChild>
            <Button
              variant="ghost"
              size="icon"
              aria-label="Close"
              disabled={holds.isWorking}
              className="absolute top-4 right-4 touch:top-2 touch:right-2"
            >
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

interface DialogFooterProps {
  /** Puts a button of this name first, which closes the dialog. */
  cancel?: string;
  /** A request that has been sent cannot be cancelled, so the dialog waits for its answer. A `Form` says so itself. */
  working?: boolean;
  children?: ReactNode;
}

/** The row of buttons at the end of a dialog. */
export function DialogFooter({ cancel, working = false, children }: DialogFooterProps) {
  useHoldDialog(working && 'working');
  const { isWorking } = use(HoldContext);
  return (
    <div className="flex flex-wrap justify-end gap-2 pt-1">
      {cancel && (
        <Primitive.Close asChild>
          <Button disabled={isWorking}>{cancel}</Button>
        </Primitive.Close>
      )}
      {children}
    </div>
  );
}
