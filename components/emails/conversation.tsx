'use client';

import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { Card } from '@/components/ui/card';
import { QueryState } from '@/components/ui/query-state';
import { Time } from '@/components/ui/time';
import { Untrusted } from '@/components/ui/untrusted';
import { api } from '@/lib/client/api';
import { EmailStatusBadge, senderOf, subjectOf } from './email-badges';

const LATEST_SHOWN = 20;

export function Conversation({ emailId, threadId }: { emailId: string; threadId: string }) {
  const query = useQuery(
    api.emails.list.queryOptions({ input: { threadId, limit: LATEST_SHOWN }, refetchInterval: 15_000 }),
  );
  if (!query.error && (query.data?.data.length ?? 0) < 2) return null;
  const all = query.data?.nextCursor && (
    <Link href={`/emails?${new URLSearchParams({ threadId })}`} className="link">
      See earlier emails
    </Link>
  );
  return (
    <Card flush title="Conversation" actions={all}>
      <QueryState query={query}>
        {({ data }) => (
          <ol aria-label="Conversation" className="divide-y">
            {data.toReversed().map((email) => (
              <li key={email.id}>
                <Link
                  href={`/emails/${email.id}`}
                  prefetch={false}
                  aria-current={email.id === emailId ? 'page' : undefined}
                  className="block px-4 py-2.5 -outline-offset-2 hover:bg-canvas aria-[current]:bg-canvas aria-[current]:shadow-[inset_2px_0_var(--color-accent)]"
                >
                  <span className="flex items-center gap-3">
                    <Untrusted className="mr-auto truncate font-medium">{senderOf(email)}</Untrusted>
                    <EmailStatusBadge status={email.status} />
                    <Time value={email.receivedAt} className="text-xs text-muted" />
                  </span>
                  <span className="block truncate text-xs/5 text-muted">
                    <Untrusted>{email.preview || subjectOf(email)}</Untrusted>
                  </span>
                </Link>
              </li>
            ))}
          </ol>
        )}
      </QueryState>
    </Card>
  );
}
