import { setTimeout as sleep } from 'node:timers/promises';
import type { CompletedPart } from '@aws-sdk/client-s3';
import type { Connect } from './s3-client';
import type { BlobWriter } from './store-type';

/** The least that S3 allows. Some servers also want every part but the last to be of one size. */
const PART_BYTES = 5 * 1024 * 1024;
const ABORT_WAIT_MS = 1000;

/** Holds one part at most. A blob that fits in one goes up in a single request. */
export function s3Writer(connect: Connect, object: { Bucket: string; Key: string }): BlobWriter {
  const ContentType = 'message/rfc822';
  const Parts: CompletedPart[] = [];
  let UploadId: string | undefined;
  // Memory that is not yet written to is not yet taken from the system.
  const part = Buffer.allocUnsafeSlow(PART_BYTES);
  let filled = 0;

  async function uploadPart() {
    const s3 = await connect();
    UploadId ??= (await s3.createMultipartUpload({ ...object, ContentType })).UploadId;
    const PartNumber = Parts.length + 1;
    const { ETag } = await s3.uploadPart({ ...object, UploadId, PartNumber, Body: part.subarray(0, filled) });
    Parts.push({ PartNumber, ETag });
    filled = 0;
  }

  return {
    async write(chunks) {
      for (const chunk of chunks) {
        for (let taken = 0; taken < chunk.length;) {
          if (filled === PART_BYTES) await uploadPart();
          const copied = chunk.copy(part, filled, taken);
          filled += copied;
          taken += copied;
        }
      }
    },
    async commit() {
      const s3 = await connect();
      if (!UploadId) return void (await s3.putObject({ ...object, ContentType, Body: part.subarray(0, filled) }));
      await uploadPart();
      await s3.completeMultipartUpload({ ...object, UploadId, MultipartUpload: { Parts } });
    },
    async abort() {
      if (!UploadId) return;
      // A dead server must not hold up the sender's 451. What stays behind goes with `dropUnfinished`.
      const aborting = (await connect()).abortMultipartUpload({ ...object, UploadId }).catch(() => undefined);
      await Promise.race([aborting, sleep(ABORT_WAIT_MS, undefined, { ref: false })]);
    },
  };
}
