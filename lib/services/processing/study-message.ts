import type { Condition } from '@/lib/contracts/route-fields';
import { authenticationFacts } from '@/lib/infra/authentication/authentication-facts';
import { packWords } from '@/lib/infra/db/batch-rows';
import { classifyKind } from '@/lib/mail/classify-kind';
import { digestMessage } from '@/lib/mail/digest';
import type { ParsedEmail } from '@/lib/mail/parsed-email';
import { contentOf } from '@/lib/mail/read-content';
import { testMessage } from '@/lib/mail/routing/conditions';
import { searchTerms } from '@/lib/mail/search/terms';
import { spamEvidence } from '@/lib/mail/spam/spam-evidence';
import { lineageOf } from '@/lib/mail/thread';

export interface StudyRequest {
  id: string;
  mailFrom: string;
  recipients: string[];
  /** An import that names no sender has none, which is not the null sender. */
  imported: boolean;
  /** Those of the routes' conditions that need the message. */
  conditions: Condition[];
  withContent: boolean;
}

/** All of processing that needs the whole parsed message. It runs in a thread, so it gives back little, as plain data. */
export function studyMessage(email: ParsedEmail, request: StudyRequest) {
  return {
    digest: digestMessage(
      email,
      classifyKind(email, request.imported ? request.mailFrom || undefined : request.mailFrom),
    ),
    lineage: lineageOf(email, request.id),
    facts: authenticationFacts(email),
    evidence: spamEvidence(email),
    terms: packWords(searchTerms(email, request)),
    content: request.withContent ? contentOf(email) : undefined,
    tested: request.conditions.map((condition) => testMessage(condition, email)),
  };
}

export type Study = ReturnType<typeof studyMessage>;
