'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ScrollText } from 'lucide-react';
import { useQueryStates } from 'nuqs';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { FilterBox } from '@/components/ui/filter-box';
import { PageHeader } from '@/components/ui/page-header';
import { Pager, usePaging } from '@/components/ui/pager';
import { PeriodFilter, periodParsers } from '@/components/ui/period-filter';
import { QueryState } from '@/components/ui/query-state';
import { Table, Th, Tr } from '@/components/ui/table';
import { useFilterText } from '@/components/ui/use-filter-text';
import { api } from '@/lib/client/api';
import { AuditRow } from './audit-row';

export function AuditScreen() {
  const paging = usePaging();
  const { q, box } = useFilterText(paging);
  const [period, setPeriod] = useQueryStates(periodParsers);
  const filter = { q: q || undefined, since: period.since ?? undefined, until: period.until ?? undefined };
  const input = { ...filter, cursor: paging.cursor };
  const entries = useQuery(api.team.audit.list.queryOptions({ input, placeholderData: keepPreviousData }));

  function changePeriod(chosen: typeof period) {
    void setPeriod(chosen);
    paging.reset();
  }

  const empty = Object.values(filter).some(Boolean) ? (
    <EmptyState icon={ScrollText} title="No entry matches">
      Try fewer words, a longer period, or the id of an email or of what was changed.
    </EmptyState>
  ) : (
    <EmptyState icon={ScrollText} title="Nothing has been changed yet">
      Changes, replays and deletions will be listed here.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="Audit log" description="Who changed, replayed or deleted what, and when." />
      <div className="mb-4 flex flex-wrap items-center gap-2">
        <FilterBox label="Filter by person, action or id" maxLength={200} {...box} />
        <PeriodFilter value={period} onChange={changePeriod} />
      </div>
      <Card flush>
        <QueryState query={entries} empty={empty}>
          {({ data }) => (
            <Table aria-label="Audit log">
              <thead>
                <Tr>
                  <Th>What</Th>
                  <Th className="max-md:hidden">Who</Th>
                  <Th className="text-right">When</Th>
                </Tr>
              </thead>
              <tbody>
                {data.map((entry) => (
                  <AuditRow key={entry.id} entry={entry} />
                ))}
              </tbody>
            </Table>
          )}
        </QueryState>
        <Pager paging={paging} nextCursor={entries.data?.nextCursor} />
      </Card>
    </>
  );
}
