import type { SigningKeys } from '@/lib/infra/authentication/signing-keys';
import { UNVERIFIABLE, verifySignatures } from '@/lib/infra/authentication/verify-signatures';
import type { OpenMessage } from '@/lib/reader/process/open-message';

/** The DKIM and ARC verdicts. The keys have been looked up already, so no reader process ever waits for DNS. */
export default async function signatures({ raw, depth }: OpenMessage, keys: SigningKeys) {
  return depth === 'whole' ? verifySignatures(raw, keys) : UNVERIFIABLE;
}
