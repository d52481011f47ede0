import { Paperclip } from 'lucide-react';
import Link from 'next/link';
import { EmailStatusBadge, EmailTags, senderOf, subjectOf } from '@/components/emails/email-badges';
import { Address } from '@/components/ui/address';
import { SelectRow, type Selection } from '@/components/ui/selection';
import { rowLink, Td, Th, Tr } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { Untrusted } from '@/components/ui/untrusted';
import { plural } from '@/lib/contracts/counts';
import type { FoundEmail } from '@/lib/contracts/emails';
import { MatchReasons } from './match-reasons';

export function EmailColumns() {
  return (
    <>
      <Th className="w-[19%] @max-2xl:hidden">From</Th>
      <Th>Subject</Th>
      <Th className="w-[18%] @max-4xl:hidden">To</Th>
      <Th className="w-28 @max-2xl:hidden">Status</Th>
      <Th className="w-38 text-right @max-2xl:hidden">Received</Th>
    </>
  );
}

export function EmailRow({ email, selection }: { email: FoundEmail; selection?: Selection }) {
  const { id, from, envelope, preview, status, receivedAt, matches = [] } = email;
  const attachmentCount = email.attachmentCount - email.inlineImageCount;
  const unrouted = status === 'unrouted' ? [] : email.unroutedRecipients;
  const sender = <Untrusted>{senderOf(email)}</Untrusted>;
  return (
    <Tr>
      {selection && <SelectRow selection={selection} id={id} name={subjectOf(email)} />}
      <Td className="@max-2xl:hidden">
        <p className="truncate">{sender}</p>
        <p className="h-5 truncate text-xs/5 text-muted">{from?.name && <Address>{from.address}</Address>}</p>
      </Td>
      <Td>
        <div className="flex justify-between gap-3 text-xs/5 text-muted @2xl:hidden">
          <span className="truncate">{sender}</span>
          <Time value={receivedAt} />
        </div>
        <div className="flex items-center gap-2">
          <Link href={`/emails/${id}`} prefetch={false} {...rowLink} className={`${rowLink.className} truncate`}>
            <Untrusted>{subjectOf(email)}</Untrusted>
          </Link>
          {attachmentCount > 0 && (
            <Paperclip role="img" aria-label={plural(attachmentCount, 'attachment')} className="size-3.5 text-muted" />
          )}
          <EmailTags email={email} />
        </div>
        <div className="flex items-center justify-between gap-3">
          <p className="h-5 truncate text-xs/5 text-muted">
            <Untrusted>{preview ?? ''}</Untrusted>
          </p>
          <span className="flex @2xl:hidden">
            <EmailStatusBadge status={status} />
          </span>
        </div>
        {unrouted.length > 0 && (
          <p className="line-clamp-2 text-xs/5">
            No route matched <Untrusted className="font-medium">{unrouted.join(', ')}</Untrusted>
          </p>
        )}
        {matches.length > 0 && <MatchReasons matches={matches} />}
      </Td>
      <Td className="text-muted @max-4xl:hidden">
        <p className="truncate">
          <Address>{envelope.to[0] ?? ''}</Address>
        </p>
        {envelope.to.length > 1 && <p className="text-xs/5">and {envelope.to.length - 1} more</p>}
      </Td>
      <Td className="@max-2xl:hidden">
        <EmailStatusBadge status={status} />
      </Td>
      <Td className="pl-0 text-right text-xs text-muted @max-2xl:hidden">
        <Time value={receivedAt} />
      </Td>
    </Tr>
  );
}
