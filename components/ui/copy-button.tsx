'use client';

import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { toast } from 'sonner';
import { Button, type ButtonProps } from './button';

/** An icon named `label`, or with children a button that shows them. */
export function CopyButton({
  text,
  label = 'Copy',
  onCopied,
  children,
  ...props
}: ButtonProps & { text: string; label?: string; onCopied?: () => void }) {
  const [copied, setCopied] = useState(false);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      onCopied?.();
      setTimeout(() => setCopied(false), 1500);
    } catch {
      toast.error('The browser did not allow copying. Select the text and copy it by hand.');
    }
  }

  return (
    <Button
      {...(children ? { size: 'sm' } : { variant: 'ghost', size: 'icon', 'aria-label': label })}
      {...props}
      onClick={copy}
    >
      {copied ? <Check className="size-3.5 text-success" /> : <Copy className="size-3.5" />}
      {children}
      <span aria-live="polite" className="sr-only">
        {copied && 'Copied'}
      </span>
    </Button>
  );
}
