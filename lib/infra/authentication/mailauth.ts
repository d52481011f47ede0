import type { DNSResolver } from 'mailauth';
import { type AuthenticationResult, authenticationResult } from '@/lib/contracts/verdicts';
import type { RecordType, Resolve } from '@/lib/infra/dns';

/** mailauth's type leaves out the MX answers that it asks for and reads. */
export function forMailauth(resolve: Resolve): DNSResolver {
  return (name, type) => resolve(name, type as RecordType) as ReturnType<DNSResolver>;
}

/** A word outside RFC 8601, such as Microsoft's "bestguesspass", claims nothing. */
export function toResult(word: unknown): AuthenticationResult {
  return authenticationResult.options.find((result) => result === word) ?? 'none';
}
