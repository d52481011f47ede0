import { FlaskConical } from 'lucide-react';
import { senderOf, subjectOf } from '@/components/emails/email-badges';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Progress } from '@/components/ui/progress';
import { QueryState } from '@/components/ui/query-state';
import { SkeletonRows } from '@/components/ui/skeleton';
import { Time } from '@/components/ui/time';
import { Untrusted } from '@/components/ui/untrusted';
import { formatCount, plural } from '@/lib/contracts/counts';
import type { EmailSummary } from '@/lib/contracts/emails';
import type { Backtest } from './use-backtest';

function Example({ email }: { email: EmailSummary }) {
  return (
    <li className="border-t">
      {/* A new tab, so that the draft is kept. */}
      <a href={`/emails/${email.id}`} target="_blank" className="block px-4 py-2 -outline-offset-2 hover:bg-canvas">
        <span className="block truncate font-medium">
          <Untrusted>{subjectOf(email)}</Untrusted>
        </span>
        <span className="flex justify-between gap-3 text-xs/5 text-muted">
          <Untrusted className="truncate">{senderOf(email)}</Untrusted>
          <Time value={email.receivedAt} />
        </span>
      </a>
    </li>
  );
}

function Result({ checked, matched, sample }: { checked: number; matched: number; sample: EmailSummary[] }) {
  if (!checked) {
    return (
      <EmptyState icon={FlaskConical} title="No mail to try it on yet">
        Once emails have arrived, this shows which of them the route would match.
      </EmptyState>
    );
  }
  return (
    <>
      <div className="grid gap-2 p-4">
        <p role="status">
          Would have matched <strong className="font-semibold">{formatCount(matched)}</strong> of the last{' '}
          {plural(checked, 'email')}
        </p>
        <Progress value={matched} max={checked} label="Share of recent mail that matches" />
        <p className="text-xs text-muted">
          The route is tried alone, so an earlier one that stops could still come first. Refused mail is not counted.
        </p>
      </div>
      {matched > 0 && (
        <ul aria-label="Examples" className="max-h-[50dvh] overflow-y-auto">
          {sample.map((email) => (
            <Example key={email.id} email={email} />
          ))}
        </ul>
      )}
    </>
  );
}

export function BacktestCard({ backtest: { query, canRun } }: { backtest: Backtest }) {
  return (
    <Card flush title="Tried on recent mail" description="A dry run. Nothing is sent.">
      {canRun ? (
        <QueryState query={query} loading={<SkeletonRows rows={3} />}>
          {(result) => <Result {...result} />}
        </QueryState>
      ) : (
        <EmptyState icon={FlaskConical} title="Waiting for a complete draft">
          Give an address and finish any conditions, to see which emails would have matched.
        </EmptyState>
      )}
    </Card>
  );
}
