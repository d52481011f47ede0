'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ScrollText } from 'lucide-react';
import Link from 'next/link';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { FilterBox } from '@/components/ui/filter-box';
import { PageHeader } from '@/components/ui/page-header';
import { Pager, usePaging } from '@/components/ui/pager';
import { QueryState } from '@/components/ui/query-state';
import { Table, Td, Th, Tr } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { Untrusted } from '@/components/ui/untrusted';
import { useFilterText } from '@/components/ui/use-filter-text';
import { api } from '@/lib/client/api';
import type { AuditEntry } from '@/lib/contracts/team';

const PAGES: Record<string, string> = { webhook: '/webhooks', route: '/routes', email: '/emails' };

function targetPage({ action, targetId }: AuditEntry): string | undefined {
  const [noun = '', verb] = action.split('.');
  return PAGES[noun] && targetId && verb !== 'deleted' ? `${PAGES[noun]}/${targetId}` : undefined;
}

function EntryRow({ entry }: { entry: AuditEntry }) {
  const href = targetPage(entry);
  const summary = <Untrusted>{entry.summary}</Untrusted>;
  const actor = <Untrusted>{entry.actor}</Untrusted>;
  return (
    <Tr className="align-baseline">
      <Td>
        {href ? (
          <Link
            href={href}
            prefetch={false}
            className="underline decoration-line-strong underline-offset-4 hover:decoration-ink"
          >
            {summary}
          </Link>
        ) : (
          summary
        )}
        <div className="text-xs/5 text-muted md:hidden">{actor}</div>
      </Td>
      <Td className="w-2/5 text-muted max-md:hidden">{actor}</Td>
      <Td className="w-0 text-right text-muted">
        <Time value={entry.at} />
      </Td>
    </Tr>
  );
}

export function AuditScreen() {
  const paging = usePaging();
  const { q, box } = useFilterText(paging);
  const input = { q: q || undefined, cursor: paging.cursor };
  const entries = useQuery(api.team.audit.list.queryOptions({ input, placeholderData: keepPreviousData }));

  const empty = (
    <EmptyState icon={ScrollText} title={q ? 'No entry matches' : 'Nothing has been changed yet'}>
      {q ? 'Try fewer words, or the id of what was changed.' : 'Changes, replays and deletions will be listed here.'}
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="Audit log" description="Who changed, replayed or deleted what, and when." />
      <FilterBox label="Filter by person, action or id" maxLength={200} {...box} className="mb-4" />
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
                  <EntryRow key={entry.id} entry={entry} />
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
