import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import type { FormatName } from '@/lib/contracts/webhook-fields';

/** Mailgun's `signature` field has room for one signature, where our own header has room for two. */
export const hasOneSignature = (format: FormatName) => format === 'mailgun' || format === 'mailgun-raw';

/** Which secret works while a rotation is under way. */
export function OverlapNotice({ format, until, className }: { format: FormatName; until: string; className?: string }) {
  const end = <Time value={until} format="full" />;
  return (
    <Notice tone="accent" className={className}>
      {hasOneSignature(format) ? (
        <>
          Mailgun’s signature field is made with the old secret only, until {end}, and with the new one from then on.
          Have your application accept both.
        </>
      ) : (
        <>Requests are signed with the old secret too, until {end}.</>
      )}
    </Notice>
  );
}
