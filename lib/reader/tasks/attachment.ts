import { readAttachment } from '@/lib/mail/parse/read-attachment';
import type { AttachmentPosition } from '@/lib/mail/parsed-email';
import type { OpenMessage } from '@/lib/reader/process/open-message';
import { writeAll } from '@/lib/reader/process/output-writer';

/** A file's decoded bytes. There is no less of it to read, so past the limits there is nothing. */
export default async function attachment({ raw, depth, newOutput }: OpenMessage, position: AttachmentPosition) {
  return depth === 'whole' ? writeAll(newOutput(), readAttachment(raw, position)) : undefined;
}
