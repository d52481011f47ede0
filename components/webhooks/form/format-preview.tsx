import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useWatch } from 'react-hook-form';
import { subjectOf } from '@/components/emails/email-badges';
import { Card } from '@/components/ui/card';
import { CodeBlock } from '@/components/ui/code-block';
import { Select } from '@/components/ui/input';
import { QueryState } from '@/components/ui/query-state';
import { Skeleton } from '@/components/ui/skeleton';
import { api } from '@/lib/client/api';
import { withoutBidiControls } from '@/lib/client/format';
import { formatBytes } from '@/lib/contracts/sizes';
import type { WebhookValues } from './webhook-values';

const OFFERED_EMAILS = 15;

export function FormatPreview() {
  const [format, includeBody] = useWatch<WebhookValues, ['format', 'includeBody']>({ name: ['format', 'includeBody'] });
  const [emailId, setEmailId] = useState<string>();
  const recent = useQuery(api.emails.list.queryOptions({ input: { limit: OFFERED_EMAILS } })).data?.data;
  const emails = recent?.filter(({ status }) => status !== 'processing') ?? [];
  const query = useQuery(
    api.webhooks.preview.queryOptions({
      input: { format, includeBody, emailId },
      placeholderData: keepPreviousData,
      refetchOnWindowFocus: false,
    }),
  );
  const isSample = query.data?.emailId === null;
  return (
    <Card
      title="What your application gets"
      description={isSample ? 'On a sample, until real mail has arrived.' : 'On a real email. Nothing is sent.'}
    >
      <div className="grid grid-cols-1 gap-3">
        {emails.length > 0 && (
          <Select
            aria-label="Email to preview"
            value={emailId ?? ''}
            onChange={(event) => setEmailId(event.target.value || undefined)}
          >
            <option value="">The newest email</option>
            {emails.map((email) => (
              <option key={email.id} value={email.id}>
                {withoutBidiControls(subjectOf(email)).slice(0, 80)}
              </option>
            ))}
          </Select>
        )}
        <QueryState query={query} loading={<Skeleton className="h-96" />}>
          {({ body, bodyIsWhole, bodyBytes, contentType }) => {
            const isJson = body && bodyIsWhole && contentType.startsWith('application/json');
            const code = isJson ? JSON.stringify(JSON.parse(body), null, 2) : (body ?? '');
            return (
              <>
                <CodeBlock label="Preview" code={code} className="xl:max-h-[calc(100dvh-24rem)]" />
                <p className="text-xs text-muted">
                  <code>{contentType.split(';')[0]}</code> · {formatBytes(bodyBytes)}
                  {!bodyIsWhole && ' · not shown whole: too long, not all text, or with a hidden signature'}
                </p>
              </>
            );
          }}
        </QueryState>
      </div>
    </Card>
  );
}
