import { useSearchParams } from 'next/navigation';
import { useEffect, useSyncExternalStore } from 'react';

const KEY = 'mailslot.emails';

// A browser may forbid storage.
function lastList() {
  try {
    const search = sessionStorage.getItem(KEY);
    return search ? `/emails?${search}` : '/emails';
  } catch {
    return '/emails';
  }
}

const neverChanges = () => () => {};

/** The list as it was last seen in this tab, with its search and filters: where "back" and a deletion lead from an email. */
export const useLastList = () => useSyncExternalStore(neverChanges, lastList, () => '/emails');

export function useRememberList() {
  const search = useSearchParams().toString();
  useEffect(() => {
    try {
      sessionStorage.setItem(KEY, search);
    } catch {
      // Then "back" leads to all emails.
    }
  }, [search]);
}
