import { readContent } from '@/lib/mail/read-content';
import { studyMessage, type StudyRequest } from '@/lib/services/processing/study-message';
import { openSource, type MessageSource } from '@/worker/processing/message-source';
import { showingWaits, type StoreWait } from '@/worker/processing/store-wait';

/** Without `study`, the message's content is wanted. */
export interface ReadTask {
  source: MessageSource;
  study?: StudyRequest;
  storeWait?: StoreWait;
}

export default async function read(tasks: ReadTask[]) {
  const results = [];
  for (const { source, study, storeWait } of tasks) {
    const raw = showingWaits(openSource(source), storeWait);
    results.push(await (study ? studyMessage(raw, study) : readContent(raw)));
  }
  return results;
}
