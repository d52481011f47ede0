/** Makes an input of about `size` characters, and gives the work on it, so that only the work is timed. */
export type Prepare = (size: number) => Work | Promise<Work>;
export type Work = () => unknown;

/** Ten times the input takes 10 times as long when work is linear, and 100 times when it is quadratic. */
const MAX_GROWTH = 35;

/** Below this, one garbage collection can be most of what is measured. */
const FLOOR_MS = 15;

/** The thread's own CPU time, which stands still while other programs have the core. */
async function cpuMs(work: Work): Promise<number> {
  const before = process.threadCpuUsage();
  await work();
  const { user, system } = process.threadCpuUsage(before);
  return (user + system) / 1000;
}

/**
 * Describes the growth from a tenth of `size` to `size`, if it is far from linear. Noise passes and real growth stays,
 * so it must show every time: twice at this size, and then twice at double the size.
 */
export async function excessGrowth(prepare: Prepare, size: number): Promise<string | undefined> {
  let found: string | undefined;
  for (const tried of [size, size, 2 * size, 2 * size]) {
    const large = await cpuMs(await prepare(tried));
    if (large < FLOOR_MS) return undefined;
    const tenth = await prepare(tried / 10);
    // The mean of several, since the clock may move only once in a few milliseconds.
    const small = await cpuMs(async () => [await tenth(), await tenth(), await tenth(), await tenth()]).then(
      (ms) => ms / 4,
    );
    if (large < small * MAX_GROWTH) return undefined;
    found = `${small.toFixed(1)} ms, then ${large.toFixed(1)} ms for ${tried} characters`;
  }
  return found;
}
