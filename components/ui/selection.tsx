'use client';

import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from './button';
import { Checkbox } from './checkbox';
import { Td, Th } from './table';

/** Only rows that are on screen count as selected, so that nothing is done to a row that cannot be seen. */
export function useSelection(rows: { id: string }[]) {
  const [chosen, setChosen] = useState<string[]>([]);
  const shown = rows.map(({ id }) => id);
  const ids = shown.filter((id) => chosen.includes(id));
  return {
    ids,
    isAll: ids.length === shown.length,
    toggle: (id: string) => setChosen(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]),
    toggleAll: () => setChosen(ids.length ? [] : shown),
    clear: () => setChosen([]),
  };
}
export type Selection = ReturnType<typeof useSelection>;

export function SelectAll({ selection }: { selection: Selection }) {
  const checked = selection.ids.length > 0 && (selection.isAll || 'indeterminate');
  return (
    <Th className="w-8 pr-0">
      <Checkbox aria-label="Select all on this page" checked={checked} onCheckedChange={selection.toggleAll} />
    </Th>
  );
}

export function SelectRow({ selection, id, name }: { selection: Selection; id: string; name: string }) {
  return (
    <Td className="pr-0">
      <Checkbox
        aria-label={`Select ${name}`}
        checked={selection.ids.includes(id)}
        onCheckedChange={() => selection.toggle(id)}
        className="z-10"
      />
    </Td>
  );
}

export function SelectionBar({ selection, children }: { selection: Selection; children: ReactNode }) {
  if (!selection.ids.length) return null;
  return (
    <div
      role="group"
      aria-label="Selection"
      className="fixed inset-x-3 bottom-5 z-30 mx-auto flex w-fit animate-appear flex-wrap items-center gap-2 rounded-xl border border-line-strong bg-surface p-2 pl-4 shadow-xl lg:left-56"
    >
      <span className="mr-2 font-medium tabular-nums">{selection.ids.length} selected</span>
      {children}
      <Button variant="ghost" size="icon" aria-label="Clear the selection" onClick={selection.clear}>
        <X />
      </Button>
    </div>
  );
}
