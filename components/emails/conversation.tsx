'use client';

import { useQuery } from '@tanstack/react-query';
import { MessagesSquare } from 'lucide-react';
import Link from 'next/link';
import { Card } from '@/components/ui/card';
import { QueryState } from '@/components/ui/query-state';
import { Time } from '@/components/ui/time';
import { Untrusted } from '@/components/ui/untrusted';
import { api } from '@/lib/client/api';
import { EmailStatusBadge, senderOf, subjectOf } from './email-badges';

const LATEST_SHOWN = 20;
const LIST_ID = 'conversation';

interface ConversationProps {
  emailId: string;
  threadId: string;
}

const useConversation = (threadId: string) =>
  useQuery(api.emails.list.queryOptions({ input: { threadId, limit: LATEST_SHOWN }, refetchInterval: 15_000 }));

/** For the top of the page, since the conversation itself is below the email. */
export function ConversationLink({ emailId, threadId }: ConversationProps) {
  const { data: emails = [], nextCursor } = useConversation(threadId).data ?? {};
  if (emails.length < 2) return null;
  return (
    <a href={`#${LIST_ID}`} className="link inline-flex items-center gap-1">
      <MessagesSquare />
      {emails[0]?.id === emailId ? 'The latest' : 'Not the latest'} of {nextCursor && 'more than '}
      {emails.length} emails in a conversation
    </a>
  );
}

export function Conversation({ emailId, threadId }: ConversationProps) {
  const query = useConversation(threadId);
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
          <ol id={LIST_ID} aria-label="Conversation" className="scroll-mt-32 divide-y">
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
