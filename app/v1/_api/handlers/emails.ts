import { api } from '@/app/v1/_api/implementer';
import { deleteEmail } from '@/lib/services/emails/delete-email';
import { downloadAttachment, downloadContent, downloadHtml, downloadRaw } from '@/lib/services/emails/downloads';
import { getEmail } from '@/lib/services/emails/get-email';
import { searchEmails } from '@/lib/services/emails/search-emails';
import { findMessage } from '@/lib/services/emails/raw-message';
import { readTimeline } from '@/lib/services/deliveries/read-timeline';
import { replayEmail } from '@/lib/services/replays/replay-email';
import { rerouteEmail, rerouteEmails } from '@/lib/services/processing/reroute-email';
import { importEmail } from '@/lib/services/intake/import-email';

export const emails = {
  list: api.emails.list.handler(({ input }) => searchEmails(input)),
  import: api.emails.import.handler(({ input, context }) =>
    importEmail(input.query, context.request.body, context.actor),
  ),
  get: api.emails.get.handler(({ input }) => getEmail(input.id)),
  delete: api.emails.delete.handler(({ input, context }) => deleteEmail(input.id, context.actor)),
  content: api.emails.content.handler(
    async ({ input }) => (await downloadContent(await findMessage(input.id), 'api')).body,
  ),
  html: api.emails.html.handler(({ input }) => downloadHtml(input.id, input.remoteImages)),
  raw: api.emails.raw.handler(async ({ input }) => downloadRaw(await findMessage(input.id))),
  attachment: api.emails.attachment.handler(({ input }) => downloadAttachment(input.id, input.attachmentId)),
  timeline: api.emails.timeline.handler(async ({ input }) => ({ data: await readTimeline(input.id) })),
  replayWebhook: api.emails.replayWebhook.handler(({ input, context }) =>
    replayEmail(input.id, input.webhookId, context.actor),
  ),
  reroute: api.emails.reroute.handler(({ input, context }) => rerouteEmail(input.id, context.actor)),
  rerouteMany: api.emails.rerouteMany.handler(({ input, context }) => rerouteEmails(input.ids, context.actor)),
};
