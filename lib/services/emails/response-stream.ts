/** Next drops a response without a word when its client has already gone, so silence has to end the stream. */
const MAX_SILENCE_MS = 300_000;

/**
 * Chunks as the body of an HTTP response. The first is read at once, so that a failing store is an error and not an
 * empty file. `onEnd` is called however the response ends.
 */
export async function responseStream(
  chunks: AsyncIterable<Buffer> | Buffer[],
  onEnd?: () => Promise<void>,
): Promise<ReadableStream> {
  const iterator = Array.isArray(chunks) ? chunks.values() : chunks[Symbol.asyncIterator]();
  let silence: NodeJS.Timeout | undefined;
  async function end(): Promise<void> {
    clearTimeout(silence);
    await iterator.return?.();
    await onEnd?.();
  }
  async function take(): Promise<IteratorResult<Buffer>> {
    try {
      return await iterator.next();
    } catch (error) {
      await end();
      throw error;
    }
  }

  let first: IteratorResult<Buffer> | undefined = await take();
  return new ReadableStream({
    start(controller) {
      const giveUp = () => (controller.error(new Error('The client stopped reading.')), end());
      silence = setTimeout(giveUp, MAX_SILENCE_MS).unref();
    },
    async pull(controller) {
      silence?.refresh();
      const next = first ?? (await take());
      first = undefined;
      if (!next.done) return controller.enqueue(next.value);
      await end();
      controller.close();
    },
    cancel: end,
  });
}
