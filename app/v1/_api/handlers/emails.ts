import { api } from '@/app/v1/_api/implementer';
import { readContent } from '@/lib/mail/read-content';
import { deleteEmail } from '@/lib/services/emails/delete-email';
import { downloadAttachment, rawDownload } from '@/lib/services/emails/downloads';
import { getEmail } from '@/lib/services/emails/get-email';
import { listEmails } from '@/lib/services/emails/list-emails';
import { loadRawMessage } from '@/lib/services/emails/raw-message';
import { readTimeline } from '@/lib/services/deliveries/read-timeline';
import { renderHtml } from '@/lib/services/emails/render-html';
import { replayEmail } from '@/lib/services/replays/replay-email';
import { rerouteEmail, rerouteEmails } from '@/lib/services/processing/reroute-email';
import { importEmail } from '@/lib/services/intake/import-email';

export const emails = {
  list: api.emails.list.handler(({ input }) => listEmails(input)),
  import: api.emails.import.handler(({ input, context }) =>
    importEmail(input.query, context.request.body, context.actor),
  ),
  get: api.emails.get.handler(({ input }) => getEmail(input.id)),
  delete: api.emails.delete.handler(({ input, context }) => deleteEmail(input.id, context.actor)),
  content: api.emails.content.handler(async ({ input }) => {
    const content = await readContent(await loadRawMessage(input.id));
    return { ...content, html: content.html ?? null };
  }),
  html: api.emails.html.handler(({ input }) => renderHtml(input.id, input.remoteImages)),
  raw: api.emails.raw.handler(async ({ input }) => rawDownload(input.id, await loadRawMessage(input.id))),
  attachment: api.emails.attachment.handler(({ input }) => downloadAttachment(input.id, input.attachmentId)),
  timeline: api.emails.timeline.handler(async ({ input }) => ({ data: await readTimeline(input.id) })),
  replayWebhook: api.emails.replayWebhook.handler(({ input, context }) =>
    replayEmail(input.id, input.webhookId, context.actor),
  ),
  reroute: api.emails.reroute.handler(({ input, context }) => rerouteEmail(input.id, context.actor)),
  rerouteMany: api.emails.rerouteMany.handler(({ input, context }) => rerouteEmails(input.ids, context.actor)),
};
