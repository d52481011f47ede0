import { verifySignatures } from '@/lib/infra/authentication/verify-signatures';
import { openSource, type MessageSource } from '@/worker/processing/message-source';

export default (source: MessageSource) => verifySignatures(openSource(source));
