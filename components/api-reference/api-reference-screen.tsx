'use client';

import { useQuery } from '@tanstack/react-query';
import { Download, SearchX } from 'lucide-react';
import Link from 'next/link';
import { useState } from 'react';
import { useCan } from '@/components/team/viewer';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Fact, Facts } from '@/components/ui/facts';
import { FilterBox } from '@/components/ui/filter-box';
import { PageHeader } from '@/components/ui/page-header';
import { QueryState } from '@/components/ui/query-state';
import { DOCUMENT_PATH, loadReference, type Operation, type Reference } from './document';
import { OperationRow } from './operation-row';
import { Prose, SchemaFields } from './schema-fields';

function Basics({ reference: { baseUrl, version, error } }: { reference: Reference }) {
  const keys = useCan('admin') ? (
    <Link href="/settings/api-keys" className="link">
      Create a key
    </Link>
  ) : (
    'An admin can create a key for you.'
  );
  return (
    <Card title="Basics" actions={<span className="text-xs text-muted">Version {version}</span>}>
      <Facts>
        <Fact name="Address">
          <code className="text-xs select-all">{baseUrl}</code>
        </Fact>
        <Fact name="Key">
          <Prose text="Send `Authorization: Bearer <API key>`. The examples take it from your shell, after `export MAILSLOT_KEY=msk_…`." />{' '}
          {keys}
        </Fact>
        <Fact name="Lists">
          <Prose text="They answer `data` and `nextCursor`. Pass that as `cursor` for the next page." />
        </Fact>
        <Fact name="Errors">
          <details>
            <summary className="w-fit rounded-sm">Every refusal has the same shape</summary>
            <div className="pt-2">{error && <SchemaFields schema={error} />}</div>
          </details>
        </Fact>
      </Facts>
    </Card>
  );
}

function fits({ method, path, summary, tags }: Operation, text: string) {
  const words = `${method} /v1${path} ${summary} ${tags}`.toLowerCase();
  return text
    .toLowerCase()
    .split(/\s+/)
    .every((word) => words.includes(word));
}

function Operations({ reference: { operations, baseUrl } }: { reference: Reference }) {
  const [text, setText] = useState('');
  const shown = operations.filter((operation) => fits(operation, text));
  const groups = [...Map.groupBy(shown, ({ tags }) => tags?.[0] ?? 'Other')];
  return (
    <>
      <FilterBox label="Filter operations" value={text} onChange={setText} className="mt-2" />
      {groups.map(([tag, operations]) => (
        <Card key={tag} flush title={tag}>
          <ul className="divide-y">
            {operations.map((operation) => (
              <OperationRow key={operation.operationId} operation={operation} baseUrl={baseUrl} />
            ))}
          </ul>
        </Card>
      ))}
      {!shown.length && <EmptyState icon={SearchX} title="No operation matches" />}
    </>
  );
}

export function ApiReferenceScreen() {
  const query = useQuery({ queryKey: [DOCUMENT_PATH], queryFn: loadReference, staleTime: Infinity });
  const download = (
    <Button asChild>
      <a href={DOCUMENT_PATH} download="mailslot-openapi.json">
        <Download /> OpenAPI document
      </a>
    </Button>
  );
  return (
    <>
      <PageHeader
        title="API reference"
        description="The dashboard uses this same API, so a script can do whatever a person can."
        actions={download}
      />
      <QueryState query={query}>
        {(reference) => (
          <div className="grid grid-cols-1 gap-4">
            <Basics reference={reference} />
            <Operations reference={reference} />
          </div>
        )}
      </QueryState>
    </>
  );
}
