import { readContent } from '@/lib/mail/read-content';
import { studyMessage, type StudyRequest } from '@/lib/services/processing/study-message';
import { openSource, type MessageSource } from '@/worker/processing/message-source';

/** Without `study`, the message's content is wanted. */
export interface ReadTask {
  source: MessageSource;
  study?: StudyRequest;
}

export default async function read(tasks: ReadTask[]) {
  const results = [];
  for (const { source, study } of tasks)
    results.push(await (study ? studyMessage(openSource(source), study) : readContent(openSource(source))));
  return results;
}
