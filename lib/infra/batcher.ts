import { performance } from 'node:perf_hooks';

interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

interface BatchOptions<Item, Result> {
  /** Gives one result for each item, in order. */
  run(items: Item[]): Promise<Result[]>;
  maxItems: number;
  /** While items come faster than one at a time, batches start this far apart: fewer and larger ones cost less. */
  spacingMs?: number;
  /** After such an error the items are run one by one, so that a bad one does not fail its neighbours. */
  isItemFault?(error: unknown): boolean;
  /** A batch that is held up for this long lets one more run beside it. */
  heldUpMs?: number;
}

/** An event loop that has not rested since the last batch loses nothing by a wait, and gets larger batches for it. */
const BUSY_LOOP_SPACING_MS = 5;

/** A group commit. Whatever gathers while one batch runs goes into the next. When idle, an item waits only for the current turn of the event loop. */
export function batcher<Item, Result>({
  run,
  maxItems,
  spacingMs = 0,
  isItemFault,
  heldUpMs,
}: BatchOptions<Item, Result>): (item: Item) => Promise<Result> {
  const waiting: Waiting<Item, Result>[] = [];
  let running = 0;
  let late = 0;
  let scheduled = false;
  let nextStartAt = 0;
  let idleAtLastStart = -1;

  async function settle(batch: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await run(batch.map(({ item }) => item));
      batch.forEach(({ resolve }, index) => resolve(results[index] as Result));
    } catch (error) {
      if (batch.length > 1 && isItemFault?.(error)) for (const one of batch) await settle([one]);
      else for (const { reject } of batch) reject(error);
    }
  }

  function spacingAfter(itemCount: number): number {
    const { idleTime } = performance.nodeTiming;
    const hasRested = idleTime > idleAtLastStart;
    idleAtLastStart = idleTime;
    if (itemCount >= maxItems) return 0;
    return Math.max(itemCount > 1 ? spacingMs : 0, hasRested ? 0 : BUSY_LOOP_SPACING_MS);
  }

  async function start(): Promise<void> {
    scheduled = false;
    let isLate = false;
    const patience =
      heldUpMs &&
      setTimeout(() => {
        isLate = true;
        late++;
        schedule();
      }, heldUpMs);
    running++;
    nextStartAt = performance.now() + spacingAfter(waiting.length);
    await settle(waiting.splice(0, maxItems));
    running--;
    clearTimeout(patience);
    if (isLate) late--;
    schedule();
  }

  function schedule(): void {
    if (scheduled || !waiting.length || running > late || running >= 2) return;
    scheduled = true;
    const wait = nextStartAt - performance.now();
    if (wait >= 1) setTimeout(start, wait);
    else setImmediate(start);
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      schedule();
    });
}
