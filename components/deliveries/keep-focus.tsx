'use client';

import { useEffect, useRef, type FocusEvent, type ReactNode } from 'react';

const rowLinksIn = (area: HTMLElement) => [...area.querySelectorAll<HTMLElement>('[data-row-link]')];

/**
 * A replay or a dismissal takes away the button that was pressed, which would send the keyboard back to the top of the
 * page. The focus goes to the row that is now in that place, or else to this area.
 */
export function KeepFocus({ children }: { children: ReactNode }) {
  const area = useRef<HTMLDivElement>(null);
  const last = useRef<{ element: Element; row: number }>(undefined);

  function note({ target, currentTarget }: FocusEvent<HTMLDivElement>) {
    // React also passes on the events of dialogs, which are elsewhere in the page.
    if (!currentTarget.contains(target)) return;
    const row = rowLinksIn(currentTarget).findIndex((link) => link.closest('tr')?.contains(target));
    last.current = { element: target, row };
  }

  useEffect(() => {
    const { current } = area;
    if (!current) return;
    const observer = new MutationObserver(() => {
      if (!last.current || last.current.element.isConnected) return;
      const { row } = last.current;
      last.current = undefined;
      const links = row < 0 ? [] : rowLinksIn(current);
      if (document.activeElement === document.body)
        (links[row] ?? links.at(-1) ?? current).focus({ preventScroll: true });
    });
    observer.observe(current, { childList: true, subtree: true });
    return () => observer.disconnect();
  }, []);

  return (
    <div ref={area} tabIndex={-1} onFocus={note} className="min-w-0 outline-none">
      {children}
    </div>
  );
}
