import { LIMIT_PROBLEMS } from '@/lib/mail/parse/limits';
import { parseEmail, parseHeadersOnly } from '@/lib/mail/parse/parse-email';
import { contentOf } from '@/lib/mail/read-content';
import { studyMessage, type StudyRequest } from '@/lib/services/processing/study-message';
import { openSource, type MessageSource } from '@/worker/processing/message-source';
import { showingWaits, type StoreWait } from '@/worker/processing/store-wait';

/** Without `study`, the message's content is wanted. */
export interface ReadTask {
  source: MessageSource;
  study?: StudyRequest;
  headersOnly?: boolean;
  storeWait?: StoreWait;
}

export default async function read(tasks: ReadTask[]) {
  const results = [];
  for (const { source, study, headersOnly, storeWait } of tasks) {
    const raw = showingWaits(openSource(source), storeWait);
    const email = await (headersOnly ? parseHeadersOnly : parseEmail)(raw);
    if (headersOnly) email.problems.push(LIMIT_PROBLEMS.time);
    results.push(study ? studyMessage(email, study) : contentOf(email));
  }
  return results;
}
