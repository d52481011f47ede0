'use client';

import { Search } from 'lucide-react';
import { usePathname, useRouter, useSearchParams } from 'next/navigation';
import { useRef, useState } from 'react';
import { Input } from '@/components/ui/input';
import { useShortcuts } from '@/components/ui/use-shortcuts';

/** The one search box. A search keeps the list's period and drops its other filters, so that they do not hide what is looked for. */
export function SearchBox() {
  const router = useRouter();
  const parameters = useSearchParams();
  const isOnList = usePathname() === '/emails';
  const searched = (isOnList && parameters.get('q')) || '';
  const [draft, setDraft] = useState({ searched, text: searched });
  if (draft.searched !== searched) setDraft({ searched, text: searched });

  const input = useRef<HTMLInputElement>(null);
  useShortcuts({
    '/': () => {
      input.current?.focus();
      input.current?.select();
    },
  });

  return (
    <form
      role="search"
      className="relative w-full max-w-lg"
      onSubmit={(event) => {
        event.preventDefault();
        const q = draft.text.trim();
        // The address bar has a period that was just chosen before the router does.
        const shown = new URLSearchParams(isOnList ? location.search : '');
        const period = [...shown].filter(([name]) => name === 'since' || name === 'until');
        const next = new URLSearchParams([...(q ? [['q', q]] : []), ...period]).toString();
        router.push(next ? `/emails?${next}` : '/emails');
        input.current?.blur();
      }}
    >
      <Search className="pointer-events-none absolute top-1/2 left-2.5 -translate-y-1/2 text-muted" />
      <Input
        ref={input}
        type="search"
        aria-label="Search emails"
        aria-keyshortcuts="/"
        placeholder="Search by address, words, id, from: or to:"
        maxLength={1000}
        value={draft.text}
        onChange={(event) => setDraft({ searched, text: event.target.value })}
        className="peer border-line bg-canvas pl-8.5 text-ellipsis shadow-none"
      />
      <kbd className="pointer-events-none absolute top-1/2 right-2 hidden -translate-y-1/2 rounded-sm border bg-surface px-1.5 text-xs text-muted sm:peer-placeholder-shown:block">
        /
      </kbd>
    </form>
  );
}
