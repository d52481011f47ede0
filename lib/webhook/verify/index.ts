// Published as `mailslot/webhook`. It runs wherever Web Crypto does, and depends on nothing.
export type * from '@/lib/contracts/payload';
export {
  verifySignature,
  verifyWebhook,
  WebhookVerificationError,
  type VerifyOptions,
  type WebhookBody,
  type WebhookHeaders,
  type WebhookSecret,
} from './verify-webhook';
