'use client';

import { useQuery } from '@tanstack/react-query';
import { Globe, RefreshCw } from 'lucide-react';
import { useCan } from '@/components/team/viewer';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { LinkButton } from '@/components/ui/link-button';
import { PageHeader } from '@/components/ui/page-header';
import { Pager, usePaging } from '@/components/ui/pager';
import { QueryState } from '@/components/ui/query-state';
import { Time } from '@/components/ui/time';
import { api } from '@/lib/client/api';
import { DomainCard } from './domain-card';
import { Reachability } from './reachability';

export function DomainsScreen() {
  const paging = usePaging();
  const settings = useQuery(api.system.settings.queryOptions()).data;
  const query = useQuery(
    api.domains.list.queryOptions({ input: { cursor: paging.cursor, limit: 20 }, refetchInterval: 20_000 }),
  );
  const actions = query.data?.data.length ? (
    <>
      <span className="text-xs text-muted">
        Checked at <Time value={new Date(query.dataUpdatedAt).toISOString()} format="clock" />
      </span>
      <Button loading={query.isFetching} onClick={() => query.refetch()}>
        <RefreshCw /> Check again
      </Button>
    </>
  ) : null;
  const create = useCan('admin') && (
    <LinkButton href="/routes/new" variant="primary">
      New route
    </LinkButton>
  );
  const empty = (
    <Card flush>
      <EmptyState icon={Globe} title="No domains yet" action={create}>
        A domain appears here, with the DNS record it needs, as soon as a route has an address at it.
      </EmptyState>
    </Card>
  );
  return (
    <>
      <PageHeader
        title="Domains"
        description="Each domain that a route names, and whether its mail comes here."
        actions={actions}
      />
      <div className="grid grid-cols-1 gap-4">
        {settings && <Reachability settings={settings} />}
        <QueryState query={query} empty={empty}>
          {({ data }) => data.map((domain) => <DomainCard key={domain.name} domain={domain} />)}
        </QueryState>
        <Pager paging={paging} nextCursor={query.data?.nextCursor} />
      </div>
    </>
  );
}
