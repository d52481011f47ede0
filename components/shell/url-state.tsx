'use client';

import { usePathname, useSearchParams } from 'next/navigation';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { Suspense, useEffect, useLayoutEffect, type ReactNode } from 'react';

/** The addresses that nuqs has written and Next has not rendered yet, oldest first. */
let unrendered: string[] = [];

const forget = () => void (unrendered = []);

function remember(search: URLSearchParams) {
  unrendered.push(`${location.pathname}?${search}`);
  return search;
}

/**
 * Next writes each address again once it has rendered it, even over a newer one. nuqs builds the next change on the
 * address bar, and would lose a filter that was chosen in between. So the newest is put back in the same commit.
 */
function KeepNewestAddress() {
  const rendered = `${usePathname()}?${useSearchParams()}`;
  useLayoutEffect(() => {
    const at = unrendered.indexOf(rendered);
    // An address that is not among them comes from a link, which wins.
    unrendered = at < 0 ? [] : unrendered.slice(at + 1);
    const newest = unrendered.at(-1);
    // Given its own state back, Next does not take this for a navigation.
    if (newest) history.replaceState(history.state, '', newest.replace(/\?$/, '') + location.hash);
  }, [rendered]);
  useEffect(() => {
    addEventListener('popstate', forget);
    return () => removeEventListener('popstate', forget);
  }, []);
  return null;
}

/** Lets the screens keep their filters in the URL. */
export function UrlStateProvider({ children }: { children: ReactNode }) {
  return (
    <NuqsAdapter processUrlSearchParams={remember}>
      <Suspense>
        <KeepNewestAddress />
      </Suspense>
      {children}
    </NuqsAdapter>
  );
}
