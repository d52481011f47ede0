import type { S3, S3ServiceException } from '@aws-sdk/client-s3';
import type { S3Access } from '@/lib/infra/config';

/** A request fails after this long without a byte, and is tried twice: a sender is waiting for the outcome. */
const SILENCE_MS = 5000;
const ATTEMPTS = 2;

export type Connect = () => Promise<S3>;

/** The SDK is loaded on first use, so that an installation with a folder never pays for it. */
export function s3Client(access: S3Access): Connect {
  let client: Promise<S3> | undefined;
  const create = async () =>
    new (await import('@aws-sdk/client-s3')).S3({
      ...access,
      // Other servers than Amazon's seldom have a host name for each bucket.
      forcePathStyle: access.endpoint !== undefined,
      followRegionRedirects: true,
      // Not every server knows the SDK's CRC headers, and the signature already covers the body's SHA-256.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      // It would cost a new connection for each part.
      expectContinueHeader: false,
      maxAttempts: ATTEMPTS,
      requestHandler: {
        connectionTimeout: SILENCE_MS,
        socketTimeout: SILENCE_MS,
        // The wait for a free socket would count as time spent connecting.
        httpAgent: { maxSockets: Infinity },
        httpsAgent: { maxSockets: Infinity },
      },
    });
  return () => (client ??= create());
}

/** The server lacks a feature that the request asks for. */
export const isNotImplemented = (error: Partial<S3ServiceException>) =>
  error.name === 'NotImplemented' || error.$metadata?.httpStatusCode === 501;

/** For `catch`: these errors of S3 give undefined, and the rest are thrown on. */
export const tolerating =
  (...names: string[]) =>
  (error: Error): undefined => {
    if (!names.includes(error.name)) throw error;
  };
