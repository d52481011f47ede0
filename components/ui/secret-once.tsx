'use client';

import { useLayoutEffect, useState, type ReactNode } from 'react';
import { CopyButton } from './copy-button';
import { useHoldDialog } from './dialog';
import { Notice } from './notice';
import { useWarnBeforeLeaving } from './use-warn-before-leaving';

/** The second half of a double click would land on whatever took the button's place, such as Done or a link. */
function ignoreSecondClick(event: MouseEvent) {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Shows what cannot be looked up again, and keeps it from being closed by accident. */
export function SecretOnce({ secret, label, children }: { secret: string; label: string; children?: ReactNode }) {
  const [isCopied, setCopied] = useState(false);
  useHoldDialog('secret');
  useWarnBeforeLeaving(!isCopied && `${label}: it has not been copied, and is not shown again. Leave anyway?`);
  useLayoutEffect(() => {
    addEventListener('click', ignoreSecondClick, true);
    return () => removeEventListener('click', ignoreSecondClick, true);
  }, []);
  return (
    <div className="grid grid-cols-1 gap-3">
      <div role="group" aria-label={label} className="flex items-center gap-3 rounded-lg border bg-canvas p-2 pl-3">
        <code onCopy={() => setCopied(true)} className="min-w-0 flex-1 text-xs break-all select-all">
          {secret}
        </code>
        <CopyButton text={secret} onCopied={() => setCopied(true)}>
          Copy
        </CopyButton>
      </div>
      <Notice tone="warning">{children ?? 'Copy it now. It is shown this once, and cannot be looked up later.'}</Notice>
    </div>
  );
}
