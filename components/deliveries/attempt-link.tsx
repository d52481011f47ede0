'use client';

import { usePathname, useSearchParams } from 'next/navigation';
import { createSerializer, parseAsInteger, parseAsString, useQueryStates } from 'nuqs';
import type { ComponentProps } from 'react';

const parsers = { delivery: parseAsString, attempt: parseAsInteger };
export const withAttempt = createSerializer(parsers);

/** Which attempt the drawer shows. It is kept in the URL, so that it can be sent to an engineer. */
export const useOpenAttempt = () => useQueryStates(parsers);

/** Opens the AttemptDrawer of this page: on the given attempt, or else on the latest. */
export function AttemptLink({
  deliveryId,
  number,
  ...props
}: ComponentProps<'a'> & { deliveryId: string; number?: number }) {
  const [, open] = useOpenAttempt();
  const target = { delivery: deliveryId, attempt: number ?? null };
  return (
    <a
      {...props}
      href={withAttempt(`${usePathname()}?${useSearchParams()}`, target)}
      onClick={(event) => {
        if (event.metaKey || event.ctrlKey || event.shiftKey) return;
        event.preventDefault();
        void open(target, { history: 'push' });
      }}
    />
  );
}
