'use client';

import type { KeyboardEvent, ReactNode } from 'react';
import { useShortcuts } from './use-shortcuts';

const focusedRow = () => document.activeElement?.closest('tr');

function move(step: 1 | -1) {
  const links = [...document.querySelectorAll<HTMLElement>('[data-row-link]')];
  const at = links.findIndex((link) => link.closest('tr') === focusedRow());
  const link = links[at < 0 ? 0 : at + step];
  link?.focus({ preventScroll: true });
  link?.closest('tr')?.scrollIntoView({ block: 'nearest' });
}

function moveByArrow(event: KeyboardEvent) {
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
  event.preventDefault();
  move(event.key === 'ArrowDown' ? 1 : -1);
}

/** J and K move between the rows inside, as do the arrows once a row has the focus. X selects. */
export function RowKeys({ children }: { children: ReactNode }) {
  useShortcuts({
    j: () => move(1),
    k: () => move(-1),
    x: () => focusedRow()?.querySelector<HTMLElement>('[role=checkbox]')?.click(),
  });
  return (
    <div onKeyDown={moveByArrow} className="[&_tr]:scroll-my-20">
      {children}
    </div>
  );
}

export function RowKeysHint({ canSelect }: { canSelect: boolean }) {
  return (
    <p className="mt-3 text-xs text-muted max-md:hidden [&_kbd]:rounded-sm [&_kbd]:border [&_kbd]:px-1">
      <kbd>J</kbd> <kbd>K</kbd> move · <kbd>Enter</kbd> opens ·{' '}
      {canSelect && (
        <>
          <kbd>X</kbd> selects ·{' '}
        </>
      )}
      <kbd>/</kbd> searches
    </p>
  );
}
