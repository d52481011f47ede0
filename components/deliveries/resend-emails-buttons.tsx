import type { EmailStatus } from '@/lib/contracts/emails';
import { BulkReplayButton } from './bulk-replay-button';

interface ResendEmailsButtonsProps {
  emails: { id: string; status: EmailStatus }[];
  onStarted: () => void;
}

/** For a selection of emails: sends what has failed or still waits, and nothing that was delivered. */
export function ResendEmailsButtons({ emails, onStarted }: ResendEmailsButtonsProps) {
  const emailIds = emails.map(({ id }) => id);
  return (['failed', 'pending'] as const)
    .filter((status) => emails.some((email) => email.status === status))
    .map((status) => (
      <BulkReplayButton key={status} filter={{ emailIds, status }} variant="primary" onStarted={onStarted}>
        {status === 'failed' ? 'Replay failed…' : 'Retry pending…'}
      </BulkReplayButton>
    ));
}
