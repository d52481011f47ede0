import { useSearchParams } from 'next/navigation';
import { useEffect } from 'react';

let href = '/emails';

/** The list as it was last seen in this tab, with its search and filters: where "back" leads from an email. */
export const lastList = () => href;

export function useRememberList() {
  const search = useSearchParams().toString();
  useEffect(() => {
    href = search ? `/emails?${search}` : '/emails';
  }, [search]);
}
