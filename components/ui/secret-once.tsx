import type { ReactNode } from 'react';
import { CopyButton } from './copy-button';
import { Notice } from './notice';

export function SecretOnce({ secret, label, children }: { secret: string; label: string; children?: ReactNode }) {
  return (
    <div className="grid grid-cols-1 gap-3">
      <div role="group" aria-label={label} className="flex items-center gap-3 rounded-lg border bg-canvas p-2 pl-3">
        <code className="min-w-0 flex-1 text-xs break-all select-all">{secret}</code>
        <CopyButton text={secret}>Copy</CopyButton>
      </div>
      <Notice tone="warning">{children ?? 'Copy it now. It is shown this once, and cannot be looked up later.'}</Notice>
    </div>
  );
}
