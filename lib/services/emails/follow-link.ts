import { ApiError, notFound } from '@/lib/contracts/errors';
import type { PayloadContent } from '@/lib/contracts/payload';
import { keyFor } from '@/lib/infra/secrets';
import { parseEmail } from '@/lib/mail/parse/parse-email';
import { readContent } from '@/lib/mail/read-content';
import { SAMPLE } from '@/lib/mail/sample';
import { judgeLink } from '@/lib/webhook/links';
import { attachmentDownload, downloadAttachment, rawDownload, type Download } from './downloads';
import { loadRawMessage } from './raw-message';

/** What a payload's signed link gives. `path` is `<email id>/<resource>`. */
export async function followLink(path: string, query: URLSearchParams): Promise<Download | { json: PayloadContent }> {
  const verdict = judgeLink(keyFor('links'), path, query, Date.now());
  if (verdict === 'altered') throw new ApiError('forbidden', 'This link is not as Mailslot signed it.');
  if (verdict === 'expired')
    throw new ApiError('link_expired', 'This link has expired. Replay the delivery for new links, or use the API.');

  const [emailId = '', resource, id = ''] = path.split('/');
  const isSample = emailId === SAMPLE.id;
  const open = async () => (isSample ? SAMPLE.raw : loadRawMessage(emailId));
  switch (resource) {
    case 'raw':
      return rawDownload(emailId, await open());
    case 'attachments':
      return isSample
        ? attachmentDownload(emailId, SAMPLE.raw, (await parseEmail(SAMPLE.raw)).attachments, id)
        : downloadAttachment(emailId, id);
    case 'content': {
      const { text, html, replyText, headers } = await readContent(await open());
      return {
        json: { text: text || undefined, html: html || undefined, reply_text: replyText || undefined, headers },
      };
    }
    default:
      throw notFound('resource');
  }
}
