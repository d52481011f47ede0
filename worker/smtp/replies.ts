import type { SMTPServerSession } from 'smtp-server';
import type { RefusalReason } from '@/lib/contracts/overview';
import { log } from '@/lib/infra/log';
import { recordRefusal } from '@/lib/services/refusals/record-refusal';

/** RFC 5321 section 4.2.3, with the enhanced codes of RFC 3463. */
const CODES: Record<RefusalReason, [number, string]> = {
  no_route: [550, '5.1.1'],
  rejected: [550, '5.7.1'],
  too_large: [552, '5.3.4'],
  too_many_recipients: [452, '4.5.3'],
  too_many_connections: [421, '4.7.0'],
  low_disk: [452, '4.3.1'],
};

/** smtp-server turns an error with no `responseCode` into a 550 with the error's text, so it is only ever given these. */
export class Reply extends Error {
  constructor(
    readonly responseCode: number,
    message: string,
  ) {
    super(message);
  }
}

export const senderOf = ({ envelope }: SMTPServerSession) =>
  envelope.mailFrom ? envelope.mailFrom.address : undefined;

/** The refusal is on record before the sender hears it. */
export async function refusal(
  session: SMTPServerSession,
  reason: RefusalReason,
  message: string,
  envelope: { mailFrom?: string; recipient?: string } = {},
) {
  const [code, enhanced] = CODES[reason];
  await recordRefusal({
    clientIp: session.remoteAddress,
    mailFrom: senderOf(session),
    ...envelope,
    reason,
    code,
    message,
  });
  // A reply is ASCII (RFC 5321 section 2.4).
  const ascii = message
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^ -~]+/g, ' ');
  return new Reply(code, `${enhanced} ${ascii}`);
}

/** A fault of ours is never the sender's loss, nor their business. */
export function asReply(error: unknown): Reply {
  if (error instanceof Reply) return error;
  log().error({ err: error }, 'Mail was deferred because of a fault');
  return new Reply(451, '4.3.0 Temporary local problem, please try again later');
}
