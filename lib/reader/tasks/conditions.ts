import type { Condition } from '@/lib/contracts/route-fields';
import { shallowerOf } from '@/lib/mail/depth';
import { unpackDigest } from '@/lib/mail/digest';
import { depthToTest, needsMessage, testDigest, testMessage } from '@/lib/mail/routing/conditions';
import type { OpenMessage } from '@/lib/reader/process/open-message';

interface Input {
  conditions: Condition[];
  mailFrom: string;
  digestJson: string;
}

/** Tests a route's conditions on an email that is already processed. */
export default async function conditions(message: OpenMessage, { conditions, mailFrom, digestJson }: Input) {
  const digest = unpackDigest(digestJson);
  const { text, headers } = await message.parse(shallowerOf(depthToTest(conditions), digest.depth));
  const { subject, attachments } = message.depth === 'envelope' ? { subject: undefined, attachments: [] } : digest;
  return conditions.map((condition) =>
    needsMessage(condition)
      ? testMessage(condition, { text, headers, subject, attachments })
      : testDigest(condition, mailFrom, digest),
  );
}
