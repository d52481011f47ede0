import Link from 'next/link';
import type { ReactNode } from 'react';
import { rowLink, Td, Tr } from '@/components/ui/table';
import { Untrusted } from '@/components/ui/untrusted';
import type { Route } from '@/lib/contracts/routes';
import { ActionLine, RouteBadges } from './route-summary';
import { describeCondition } from './route-words';

const SHOWN = 2;

const More = ({ of }: { of: unknown[] }) =>
  of.length > SHOWN && <p className="text-xs text-muted">and {of.length - SHOWN} more</p>;

export function RouteRow({ route, controls }: { route: Route; controls?: ReactNode }) {
  const conditions = (
    <>
      {route.conditions.slice(0, SHOWN).map((condition, index) => (
        <Untrusted key={index} className="block truncate">
          {describeCondition(condition)}
        </Untrusted>
      ))}
      <More of={route.conditions} />
    </>
  );
  const actions = (
    <>
      {route.actions.slice(0, SHOWN).map((action, index) => (
        <ActionLine key={index} action={action} />
      ))}
      <More of={route.actions} />
    </>
  );
  return (
    <Tr>
      <Td>
        <div className="flex flex-wrap items-center gap-x-2">
          <Link href={`/routes/${route.id}`} prefetch={false} {...rowLink} className={`${rowLink.className} truncate`}>
            <Untrusted>{route.name}</Untrusted>
          </Link>
          <RouteBadges route={route} />
        </div>
        <Untrusted className="block truncate text-xs/5 text-muted">{route.recipient}</Untrusted>
        <div className="text-xs/5 md:hidden">
          {conditions}
          {actions}
        </div>
      </Td>
      <Td className="max-md:hidden">
        {route.conditions.length ? conditions : <span className="text-muted">Always</span>}
      </Td>
      <Td className="max-md:hidden">{actions}</Td>
      {controls && (
        <Td className="pl-0">
          <div className="relative z-10 ml-auto flex w-fit">{controls}</div>
        </Td>
      )}
    </Tr>
  );
}
