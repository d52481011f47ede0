import { setTimeout as sleep } from 'node:timers/promises';
import type { CompletedPart } from '@aws-sdk/client-s3';
import pLimit from 'p-limit';
import type { Connect } from './s3-client';
import type { BlobWriter } from './store-type';

/** The least that S3 allows. Some servers also want every part but the last to be of one size. */
const PART_BYTES = 5 * 1024 * 1024;
const ABORT_WAIT_MS = 1000;

/** Parts that are being filled, of all writers together. Past this a write fails, and its sender comes back later. */
const MAX_HELD_BYTES = 80 * PART_BYTES;
let heldBytes = 0;

/** Uploads take turns. All at once they could share a busy server so thinly that each one times out. */
const inTurn = pLimit(8);

/** Holds one part at most. A blob that fits in one goes up in a single request. */
export function s3Writer(connect: Connect, object: { Bucket: string; Key: string }): BlobWriter {
  const ContentType = 'message/rfc822';
  const Parts: CompletedPart[] = [];
  let UploadId: string | undefined;
  // Memory that is not yet written to is not yet taken from the system.
  const part = Buffer.allocUnsafeSlow(PART_BYTES);
  let filled = 0;
  let held = 0;

  /** It keeps what it has until it ends, so a writer that has filled one part is sure to finish. */
  function hold(bytes: number) {
    if (bytes > held && heldBytes + bytes - held > MAX_HELD_BYTES)
      throw new Error('Too many large messages are coming in at once.');
    heldBytes += bytes - held;
    held = bytes;
  }

  async function uploadPart() {
    const s3 = await connect();
    UploadId ??= (await s3.createMultipartUpload({ ...object, ContentType })).UploadId;
    const PartNumber = Parts.length + 1;
    const { ETag } = await s3.uploadPart({ ...object, UploadId, PartNumber, Body: part.subarray(0, filled) });
    Parts.push({ PartNumber, ETag });
    filled = 0;
  }

  async function finish() {
    const s3 = await connect();
    if (!UploadId) return s3.putObject({ ...object, ContentType, Body: part.subarray(0, filled) });
    await uploadPart();
    return s3.completeMultipartUpload({ ...object, UploadId, MultipartUpload: { Parts } });
  }

  return {
    async write(chunks) {
      for (const chunk of chunks) {
        hold(Math.min(Math.max(held, filled + chunk.length), PART_BYTES));
        for (let taken = 0; taken < chunk.length;) {
          if (filled === PART_BYTES) await inTurn(uploadPart);
          const copied = chunk.copy(part, filled, taken);
          filled += copied;
          taken += copied;
        }
      }
    },
    async commit() {
      await inTurn(finish).finally(() => hold(0));
    },
    async abort() {
      hold(0);
      if (!UploadId) return;
      // A dead server must not hold up the sender's 451. What stays behind goes with `dropUnfinished`.
      const aborting = (await connect()).abortMultipartUpload({ ...object, UploadId }).catch(() => undefined);
      await Promise.race([aborting, sleep(ABORT_WAIT_MS, undefined, { ref: false })]);
    },
  };
}
